"""Train the detector of `clean` on faults injected into healthy networks."""

from collections import deque
from collections.abc import Iterator

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from training_faults import Records, healthy_network, with_faults

from wsnlab.cleaning.detection import DISTRUST, probabilities
from wsnlab.cleaning.features import features
from wsnlab.methods.neighbour_ridge import compare
from wsnlab.methods.series import standardise
from wsnlab.methods.unet_gru import UNetGRU

LENGTHS = {256: 0.12, 512: 0.16, 1024: 0.24, 2048: 0.22, 4096: 0.16, 8192: 0.1}  # share of batches
BATCH = 2**14  # readings
KEPT = 2**21  # readings of each length that batches are drawn from
REUSE = 4  # how often a reading is trained on; making one costs more than learning from it
MUON_RATE, ADAM_RATE, WARM_UP = 0.006, 0.003, 100


class Muon(torch.optim.Optimizer):
    """Momentum, with each layer's step made nearly orthogonal, so that rare patterns count too.

    torch has this optimiser, but only for matrices and in bfloat16, which a CPU is slow at.
    """

    def __init__(self, weights: list[nn.Parameter], lr: float) -> None:
        super().__init__(weights, {"lr": lr})

    @torch.no_grad()
    def step(self) -> None:
        [group] = self.param_groups
        for weight in group["params"]:
            momentum = self.state[weight].setdefault("momentum", torch.zeros_like(weight))
            momentum.lerp_(weight.grad, 0.05)
            step = weight.grad.lerp(momentum, 0.95).flatten(1)
            step /= step.norm() + 1e-12
            for _ in range(5):  # Newton-Schulz, with torch's coefficients
                gram = step @ step.T
                step = 3.4445 * step + (-4.775 * gram + 2.0315 * gram @ gram) @ step
            weight -= group["lr"] * (step.view_as(weight) + 0.02 * weight)


def examples(records: Records, length: int, detector: UNetGRU, rng: Generator) -> Iterator[Tensor]:
    """A fresh network's sensors as each pass sees them: features, then the label and its weight.

    Later passes leave out what the detector itself found, so it learns to mend its own mistakes.
    """
    steps = length - rng.integers(220 if length == 256 else 256)
    values, kinds, weight = with_faults(healthy_network(records, steps, rng), rng)
    series = np.stack([standardise(row) for row in values])
    faulty, left_out = kinds != "", np.zeros(series.shape, bool)
    for last in [False] * rng.choice([1, 1, 2]) + [True]:
        tables = list(features(series, left_out, compare(series, left_out), range(len(series))))
        for rows in zip(tables, faulty, weight, strict=True):
            table = torch.from_numpy(np.vstack(rows, dtype=np.float32)).half()
            yield nn.functional.pad(table, (0, length - steps))
        if not last:
            found = (probabilities(detector, tables) > DISTRUST) & ~np.isnan(series)
            if np.array_equal(found, left_out):
                return
            left_out = found


def train_detector(detector: UNetGRU, records: Records, updates: int, rng: Generator) -> None:
    """Minimise the weighted cross-entropy, on batches from pools that are renewed as it goes."""
    inner = [p for p in detector.parameters() if p.ndim > 1 and len(p) > 1]
    rest = [p for p in detector.parameters() if p.ndim == 1 or len(p) == 1]
    optimisers = [Muon(inner, MUON_RATE), torch.optim.Adam(rest, ADAM_RATE, betas=(0.9, 0.98))]
    schedules = [
        torch.optim.lr_scheduler.LambdaLR(o, lambda n: min((n + 1) / WARM_UP, 1.01 - n / updates))
        for o in optimisers
    ]
    pools: dict[int, deque[Tensor]] = {length: deque(maxlen=KEPT // length) for length in LENGTHS}
    owed = dict.fromkeys(LENGTHS, KEPT / 8)  # fresh readings
    losses = []
    for _ in range(updates):
        length = int(rng.choice(list(LENGTHS), p=list(LENGTHS.values())))
        owed[length] += BATCH / REUSE
        while owed[length] > 0:
            for example in examples(records, length, detector, rng):
                pools[length].append(example)
                owed[length] -= length
        chosen = rng.integers(len(pools[length]), size=BATCH // length)
        batch = torch.stack([pools[length][number] for number in chosen]).float()
        inputs, faulty, weight = batch[:, :-2], batch[:, -2], batch[:, -1]
        loss = nn.functional.binary_cross_entropy_with_logits(detector(inputs), faulty, weight)

        detector.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(detector.parameters(), 0.25)
        for stepper in (*optimisers, *schedules):
            stepper.step()
        losses.append(loss.item())
        if len(losses) % 500 == 0:
            print(
                f"update {len(losses):,} of {updates:,}: loss {np.mean(losses[-500:]):.4f}",
                flush=True,
            )
