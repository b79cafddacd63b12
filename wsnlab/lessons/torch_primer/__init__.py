"""The torch primer."""
