"""GCN-GRU: graph convolutions look across the network, then a GRU looks back in time.

Tensors here hold their features first and their sensors last. With few features and many sensors,
each feature is then one long row in memory, which is the layout that a CPU works through fastest.
"""

import warnings
from collections.abc import Callable

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn

from wsnlab.progress import track

READINGS_A_BATCH = 4_000  # few enough for the GRU's state to stay in the processor's cache
IGNORED = -100  # the label that `cross_entropy` skips, for a missing reading
Batch = tuple[np.ndarray, np.ndarray]


def normalised_adjacency(links: sparse.sparray | np.ndarray) -> sparse.csr_array:
    """D^-1/2 (A + I) D^-1/2. The link to itself keeps an isolated sensor's degree above 0."""
    looped = sparse.csr_array(links) + sparse.eye_array(links.shape[0])
    shrink = sparse.diags_array(looped.sum(axis=1) ** -0.5)
    return sparse.csr_array(shrink @ looped @ shrink)


def sparse_tensor(matrix: sparse.csr_array) -> Tensor:
    """A SciPy sparse matrix as a torch one: it stores the links, not sensors x sensors numbers."""
    matrix = matrix.sorted_indices().astype(np.float32)
    starts, columns = (torch.from_numpy(part).int() for part in (matrix.indptr, matrix.indices))
    weights = torch.from_numpy(matrix.data)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sparse CSR tensor support is in beta")
        return torch.sparse_csr_tensor(
            starts, columns, weights, matrix.shape, check_invariants=True
        )


class Dense(nn.Linear):
    """`nn.Linear` for a matrix with a row, not a column, for each feature."""

    def forward(self, x: Tensor) -> Tensor:
        return torch.addmm(self.bias[:, None], self.weight, x)


class GCN(nn.Module):
    """Two graph convolutions, from `features` to 2 features for each sensor and step."""

    def __init__(self, links: sparse.sparray, features: int, hidden: int) -> None:
        super().__init__()
        self.a_hat = sparse_tensor(normalised_adjacency(links))
        self.first = Dense(features, hidden)
        self.second = nn.Linear(hidden, 2)

    def mix(self, x: Tensor) -> Tensor:
        """Replace each sensor's value by a weighted sum over itself and its neighbours."""
        by_sensor = x.reshape(-1, self.a_hat.shape[0]).T
        return (self.a_hat @ by_sensor).T.reshape(x.shape)

    def forward(self, x: Tensor) -> Tensor:
        # (A X) W equals A (X W), so each layer mixes on whichever side has fewer features.
        hidden = self.first(self.mix(x).flatten(1)).relu_()
        spatial = self.mix((self.second.weight @ hidden).view(2, *x.shape[1:]))
        return spatial.add_(self.second.bias.view(2, 1, 1, 1))


def tanh_(x: Tensor) -> Tensor:
    """1 - 2 sigmoid(-2x), which is tanh(x) in half the time of `torch.tanh`. Overwrites `x`."""
    return torch.rsub(x.mul_(-2).sigmoid_(), 1, alpha=2)


class GRU(nn.Module):
    """A gated recurrent unit: from features x steps x series to the last state, hidden x series."""

    def __init__(self, features: int, hidden: int) -> None:
        super().__init__()
        layers = [nn.Linear(features, hidden) for _ in range(3)]  # for torch's usual first weights
        self.w = nn.Parameter(torch.stack([layer.weight for layer in layers]))
        self.b = nn.Parameter(torch.stack([layer.bias[:, None] for layer in layers]))
        turns = [nn.init.orthogonal_(torch.empty(hidden, hidden)) for _ in layers]
        self.u = nn.Parameter(torch.stack(turns))  # at first these neither grow nor shrink a state

    def forward(self, steps: Tensor) -> Tensor:
        # b.addmm(W, x) is b + W @ x. A trailing _ works in place, which saves a copy.
        (w_q, w_z, w_c), (u_q, u_z, u_c), (b_q, b_z, b_c) = self.w, self.u, self.b
        state = steps.new_zeros(1)
        for step, x in enumerate(steps.unbind(1)):
            update, candidate = b_z.addmm(w_z, x), b_c.addmm(w_c, x)
            if step > 0:  # before the first step there is nothing to remember
                reset = b_q.addmm(w_q, x).addmm_(u_q, state).sigmoid_()
                update.addmm_(u_z, state)
                candidate.addcmul_(reset, u_c @ state)  # adds reset * (u_c @ state)
            state = tanh_(candidate).lerp_(state, update.sigmoid_())  # blends the two by `update`
        return state


class GCNGRU(nn.Module):
    """From features x steps x windows x sensors to the last step's logits: healthy, faulty.

    Without `links` there is no graph convolution: that is the paper's GRU baseline.
    """

    def __init__(self, links: sparse.sparray | None, features: int = 1, hidden: int = 16) -> None:
        super().__init__()
        self.gcn = None if links is None else GCN(links, features, hidden)
        self.gru = GRU(features if links is None else features + 2, hidden)
        self.classes = Dense(hidden, 2)

    def forward(self, x: Tensor) -> Tensor:
        if self.gcn is not None:
            x = torch.cat([self.gcn(x), x])
        state = self.gru(x.flatten(2))  # each sensor of each window is a series of its own
        return self.classes(tanh_(state)).view(2, *x.shape[2:])


def train(model: nn.Module, next_batch: Callable[[], Batch], updates: int) -> list[float]:
    """Minimise the cross-entropy with RMSprop. A batch is inputs and labels; returns the losses."""
    optimiser = torch.optim.RMSprop(model.parameters(), lr=0.02, alpha=0.9, foreach=True)
    slowing = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, updates)
    losses = []
    for _ in track(range(updates), "training"):
        inputs, labels = next_batch()
        logits = model(_tensor(inputs))
        loss = nn.functional.cross_entropy(logits[None], torch.from_numpy(labels)[None])
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        slowing.step()
        losses.append(loss.item())
    return losses


@torch.inference_mode()
def log_odds(model: nn.Module, inputs: np.ndarray) -> np.ndarray:
    """How far the model leans to faulty, window x sensor: above 0, it is the likelier class."""
    batches = _tensor(inputs).split(windows_a_batch(inputs.shape[-1]), dim=2)
    healthy, faulty = torch.cat([model(batch) for batch in batches], dim=1)
    return (faulty - healthy).numpy()


def windows_a_batch(sensors: int) -> int:
    """How many windows make up a batch: at least two, so that it can hold one of each class."""
    return max(READINGS_A_BATCH // sensors, 2)


def _tensor(inputs: np.ndarray) -> Tensor:
    if not np.isfinite(inputs).all():
        raise ValueError("a missing reading would spread over the graph; use fill_gaps first")
    return torch.from_numpy(np.ascontiguousarray(inputs, np.float32))
