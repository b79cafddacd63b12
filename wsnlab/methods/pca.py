"""Principal component analysis, and the choice of key indicators from its components."""

from typing import NamedTuple

import numpy as np
import pandas as pd


class Components(NamedTuple):
    """The principal components of a table of indicators, largest first.

    Attributes:
        variances: The eigenvalues: the variance of the records along each component.
        directions: The eigenvectors, indicator x component. Each one's largest entry is positive.
        loadings: The correlation of each indicator with each component.
    """

    variances: pd.Series
    directions: pd.DataFrame
    loadings: pd.DataFrame

    @property
    def contributions(self) -> pd.Series:
        """Each component's share of the total variance."""
        return self.variances / self.variances.sum()

    def needed(self, share: float) -> int:
        """How many components it takes to hold `share` of the variance."""
        if not 0 < share <= 1:
            raise ValueError(f"share must be above 0 and at most 1, not {share}")
        return int(np.sum(self.contributions.cumsum() < share - 1e-12)) + 1


def principal_components(table: pd.DataFrame, standardise: bool = True) -> Components:
    """The components of a record x indicator table. Incomplete records are left out."""
    table = _complete_records(table)
    centred = table - table.mean()
    if standardise:
        centred = centred / centred.std()
    covariance = centred.T @ centred / (len(centred) - 1)  # standardised: the Pearson matrix

    variances, directions = np.linalg.eigh(covariance)  # smallest first
    variances, directions = variances[::-1].clip(min=0), directions[:, ::-1]
    largest = directions[np.abs(directions).argmax(axis=0), np.arange(len(variances))]
    directions = directions * np.sign(largest)  # an eigenvector's sign is arbitrary
    loadings = directions * np.sqrt(variances / np.diag(covariance)[:, None])

    names = [f"PC{number + 1}" for number in range(len(variances))]
    return Components(
        pd.Series(variances, names),
        pd.DataFrame(directions, table.columns, names),
        pd.DataFrame(loadings, table.columns, names),
    )


def key_indicators(components: Components, share: float = 0.85) -> list[str]:
    """For each component kept, the indicator most correlated with it. None is named twice."""
    kept = components.loadings.iloc[:, : components.needed(share)]
    strength = kept.abs().round(10)  # a tie goes to the first indicator, not to a rounding error
    return list(strength.idxmax().unique())


def _complete_records(table: pd.DataFrame) -> pd.DataFrame:
    table = pd.DataFrame(table)
    if words := list(table.select_dtypes(exclude=["number", "bool"])):
        raise ValueError(f"indicators must be numbers, and these are not: {words}")
    table = table.astype(float).dropna()
    if len(table) < 2 or table.empty:
        raise ValueError("PCA needs an indicator and at least two records with no missing value")
    if infinite := list(table.columns[np.isinf(table).any()]):
        raise ValueError(f"these indicators hold infinite values: {infinite}")
    if constant := list(table.columns[table.min() == table.max()]):
        raise ValueError(f"a constant has no correlation with anything; drop {constant}")
    return table
