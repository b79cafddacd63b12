"""GCN-GRU against PyTorch Geometric's graph convolution and `nn.GRU`, with the same weights."""

import time
import warnings
from collections.abc import Callable, Iterator
from functools import partial

import torch
from pair import Pair
from scipy import sparse
from torch import Tensor, nn
from torch_geometric.nn import DenseGCNConv, GCNConv
from torch_geometric.nn.conv.gcn_conv import gcn_norm
from torch_geometric.utils import from_scipy_sparse_matrix

from wsnlab.data.simulator import simulate
from wsnlab.graph import adjacency, nearest_neighbours
from wsnlab.methods.gcn_gru import GCNGRU, normalised_adjacency, sparse_tensor, windows_a_batch
from wsnlab.methods.seeding import seeded

STEPS, HIDDEN = 4, 16
BATCHES = 10
FORMS = ("edge list", "sparse", "dense")


class Peer(nn.Module):
    """The same model, from steps x windows x sensors x 1, with the graph held in one of `FORMS`."""

    def __init__(self, ours: GCNGRU, links: sparse.csr_array, form: str, windows: int) -> None:
        super().__init__()
        self.form = form
        layer = DenseGCNConv if form == "dense" else partial(GCNConv, normalize=False)
        self.first, self.second = layer(1, HIDDEN), layer(HIDDEN, 2)
        self.gru, self.classes = nn.GRU(3, HIDDEN), nn.Linear(HIDDEN, 2)
        self.copy_weights(ours)
        if form == "edge list":
            self.graph = gcn_norm(from_scipy_sparse_matrix(links)[0])
        elif form == "sparse":  # takes no batch axis, so each step is a block of one large graph
            blocks = sparse.block_diag([normalised_adjacency(links)] * STEPS * windows, "csr")
            csr = sparse_tensor(blocks).to_sparse_csr()
            indices = csr.crow_indices().int(), csr.col_indices().int()  # quicker than 64 bits
            self.graph = (torch.sparse_csr_tensor(*indices, csr.values(), csr.shape),)
        else:
            self.graph = (torch.tensor(links.toarray()).float(),)

    @torch.no_grad()
    def copy_weights(self, ours: GCNGRU) -> None:
        gcn, gru = ours.gcn, ours.gru
        W = torch.cat([gru.W_q, gru.W_z, gru.W_c])
        for theirs, weights in [
            (self.first.lin.weight, gcn.W_1),
            (self.first.bias, gcn.b_1[:, 0]),
            (self.second.lin.weight, gcn.W_2),
            (self.second.bias, gcn.b_2[:, 0]),
            (self.gru.weight_ih_l0, W[:, :-1]),
            (self.gru.bias_ih_l0, W[:, -1]),
            (self.gru.weight_hh_l0, torch.cat([gru.U_q, gru.U_z, gru.U_c])),
            (self.classes.weight, ours.W),
            (self.classes.bias, ours.b[:, 0]),
        ]:
            theirs.copy_(weights)
        self.gru.bias_hh_l0.zero_().requires_grad_(False)  # ours has one bias a gate, not two

    def forward(self, x: Tensor) -> Tensor:
        nodes = x.view(-1, 1) if self.form == "sparse" else x.flatten(end_dim=1)
        spatial = self.second(self.first(nodes, *self.graph).relu_(), *self.graph)
        series = torch.cat([spatial.view(STEPS, -1, 2), x.view(STEPS, -1, 1)], dim=2)
        return self.classes(self.gru(series)[1][0].tanh())


def train(model: nn.Module, logits_of: Callable, batches: Tensor, truth: Tensor) -> Tensor:
    """An update for each batch, from the same weights at each call. Returns the losses."""
    start = {name: weight.clone() for name, weight in model.state_dict().items()}
    optimiser = torch.optim.RMSprop(model.parameters(), lr=1e-3, foreach=True)
    losses = []
    for batch in batches:
        loss = nn.functional.cross_entropy(logits_of(model, batch), truth)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        losses.append(loss.item())
    model.load_state_dict(start)
    return torch.tensor(losses)


@torch.inference_mode()
def infer(model: nn.Module, logits_of: Callable, batches: Tensor, truth: Tensor) -> Tensor:
    """The logits for each batch."""
    return torch.cat([logits_of(model, batch) for batch in batches])


def our_logits(model: nn.Module, batch: Tensor) -> Tensor:
    return model(batch[None]).view(1, 2, -1)


def peer_logits(model: nn.Module, batch: Tensor) -> Tensor:
    return model(batch[..., None]).T[None]


def seconds(work: Callable[[], Tensor]) -> float:
    work()
    start = time.process_time()
    work()
    return time.process_time() - start


def pairs() -> Iterator[Pair]:
    warnings.filterwarnings("ignore", "Sparse")
    for sensors in 150, 561, 5_000:
        links = adjacency(nearest_neighbours(simulate(sensors, steps=1)))
        windows = windows_a_batch(sensors)
        with seeded(0):
            model = GCNGRU(links, hidden=HIDDEN)
            batches = torch.randn(BATCHES, STEPS, windows, sensors)
        truth = (batches[0, -1] > 1.5).long().view(1, -1)
        forms = FORMS if sensors < 1_000 else FORMS[:2]
        peers = {form: Peer(model, links, form, windows) for form in forms}
        for name, work, target in ("training", train, 2), ("inference", infer, 1):
            trials = {f: partial(work, peers[f], peer_logits, batches[:2], truth) for f in forms}
            fastest = min(forms, key=lambda form: seconds(trials[form]))
            yield Pair(
                f"GCN-GRU {name}, {sensors:,} nodes, {BATCHES} batches of {windows} windows",
                f"PyTorch Geometric ({fastest}) + nn.GRU",
                target,
                partial(work, model, our_logits, batches, truth),
                partial(work, peers[fastest], peer_logits, batches, truth),
                partial(torch.allclose, atol=1e-4),
            )
