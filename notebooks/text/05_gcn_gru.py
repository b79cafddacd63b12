# %% [markdown]
# # 05 · Space and time in one model: GCN-GRU
#
# At one step, one weather station reads 1 °C too high. Lesson 00's detector has no hope of finding
# that, because healthy stations differ from their neighbours by more than 1 °C all the time. Yet in
# the picture below you will probably spot it at once. You use two clues together: the station
# jumped, and its neighbours did not.
#
# Chen, Deng, Ma and Jiang (2022) built a neural network that learns to use both. A **graph
# convolutional network** (GCN) looks across the sensors, and a **gated recurrent unit** (GRU) looks
# back in time. We build it piece by piece, and then see whether it beats a few lines of NumPy.
#
# **You will be able to** compute a graph convolution and a GRU's step by hand, train the paper's
# model, and test what a detector has really learned.
#
# **You need** [lesson 00](00_sensor_networks_and_faults.ipynb), the
# [torch primer](torch_primer.ipynb), and ridge regression from
# [lesson 03](03_rbf_correction.ipynb). **It takes** about two and a half hours. The main line runs
# offline on the real Vlinder network; the last experiments use downloaded data.

# %%
import matplotlib.pyplot as plt
import numpy as np
from scipy.sparse.csgraph import shortest_path

import wsnlab
from wsnlab.course import (
    COLOURS,
    explore,
    fetched,
    network_map,
    score_summary,
    show,
    show_source,
    start_lesson,
)
from wsnlab.lessons.gcn_gru import (
    METHODS,
    WindowSplit,
    change_residual,
    error_bars,
    f1_grid,
    fit_detectors,
    fresh_faults,
    mark_outcomes,
    outcome_legend,
    score_table,
    simulate,
    stress_table,
    windows_ending,
)
from wsnlab.methods import gcn_gru
from wsnlab.methods.median import NeighbourMedian

lesson = start_lesson("05")
vlinder = wsnlab.load("vlinder").without_faults()
neighbours = wsnlab.graph.nearest_neighbours(vlinder, k=5)

# %%
evening = vlinder.steps(3384, 3420).values  # 12 September, 18:00 to 21:00
evening[20, 1] += 1.0
gaps = vlinder.values - NeighbourMedian(neighbours).fit(vlinder.values).predict(vlinder.values)
jumps = change_residual(windows_ending(vlinder.values, np.arange(3, 4320)), neighbours)

fig, (left, right) = plt.subplots(1, 2)
left.plot(18 + np.arange(36) / 12, evening[:, neighbours[1]], color=COLOURS["normal"])
left.plot(18 + np.arange(36) / 12, evening[:, 1], color=COLOURS["spike"])
left.set(xlabel="hour (UTC)", ylabel="temperature (°C)", title="One station jumps by 1 °C")
for residuals, name in [(gaps, "reading"), (jumps, "change")]:
    right.hist(residuals.ravel(), np.arange(-3.05, 3.1, 0.1), histtype="step", log=True, label=name)
right.axvline(1, color=COLOURS["spike"])
right.set(xlabel="gap from the neighbours' median (°C)", ylabel="healthy readings")
right.set_title("1 °C is a common gap but a rare jump")
right.legend(loc="upper left")
show(fig, "Left: one of six lines has a small spike. Right: gaps spread widely, changes narrowly.")

# %% [markdown]
# The histogram shows why. Take each healthy reading's residual from lesson 00 (blue), and 1 °C is
# nothing unusual. Compare each *change* with the neighbours' changes instead (orange), and 1 °C is
# hundreds of times rarer.
#
# ## The network as a graph
#
# Link two sensors if either is among the other's five nearest. The **adjacency matrix** $A$ records
# the links: $A_{ij} = 1$ if sensors $i$ and $j$ are linked, and 0 if not. A sensor's number of
# links is its **degree**.
#
# Crossing one link is a **hop**. The **geodesic distance** $\rho(i, j)$ is the fewest hops from $i$
# to $j$, or infinity if there is no way through. The **$k$-hop neighbourhood** of $i$ holds every
# sensor with $\rho(i, j) \le k$, including $i$ itself.
#
# **Predict first.** Flanders is about 200 km wide. How many of its 27 stations lie within two hops
# of a typical one?

# %%
links = wsnlab.graph.adjacency(neighbours)
hops = shortest_path(links, unweighted=True)

fig, ax = plt.subplots(figsize=(8, 3))
points = network_map(ax, vlinder.positions, neighbours, color=COLOURS["normal"])


@explore(
    ax,
    alt="A map of the stations, with those within k hops of a chosen one highlighted.",
    k=(0, 5, 1),
    station=(0, 26, 1),
)
def draw_hops(ax, k=2, station=0):
    near = hops[station] <= k
    ax.scatter(*points[near].T, s=50, color=COLOURS["blue"])
    ax.scatter(*points[station], s=160, marker="*", color=COLOURS["orange"])
    ax.set_title(f"The star's {k}-hop neighbourhood holds {near.sum()} of the 27 stations")


# %% [markdown]
# Neighbourhoods grow fast, and hops are not kilometres: one hop crosses a few streets in Ghent, but
# half a province in the west. Each layer of a GCN will reach one hop, so the paper's two layers see
# what you see at $k = 2$.
#
# ### Exercise 1: within $k$ hops
#
# `links` is an adjacency matrix, as a NumPy array. If `v` is 1 at some sensors and 0 elsewhere,
# then `links @ v` is positive at their neighbours. Use that, not SciPy, to find a neighbourhood.


# %%
def within_hops(links, sensor, k):
    """A boolean for each sensor: True if it is at most k hops from `sensor`."""
    ...


lesson.check(within_hops)

# %% [markdown]
# ## A graph convolution by hand
#
# The convolution of [lesson 02](02_prototypical_networks.ipynb) replaces each reading by a weighted
# sum of those around it in time. Sensors do not stand in a line, but the graph says what "around"
# means.
#
# Take four sensors in a row, 0 – 1 – 2 – 3. They read 1, 1, 4 and 1 °C above their usual values, so
# sensor 2 is the odd one out. First link every sensor to itself too, so that its own reading
# counts; the degrees $d_i$ are now 2, 3, 3 and 2. Then give the link from $i$ to $j$ the weight
# $1 / \sqrt{d_i d_j}$, so that a sensor with many links does not get a much larger sum than one
# with few. For sensor 1, which hears from sensors 0, 1 and 2:

# %%
received = 1 / np.sqrt(3 * 2) + 1 / np.sqrt(3 * 3) + 4 / np.sqrt(3 * 3)
print(f"{received:.2f}")

# %% [markdown]
# Put all the weights in a matrix $\hat{A}$, and one product does this for every sensor. This is
# called **propagation**, or **message passing**: each sensor sends its value to its neighbours.
# Check the second entry against the sum above.

# %%
row = np.array([[0, 1, 0, 0], [1, 0, 1, 0], [0, 1, 0, 1], [0, 0, 1, 0]])
x = np.array([1.0, 1.0, 4.0, 1.0])
row_hat = gcn_gru.normalised_adjacency(row).toarray()
print(row_hat.round(2))
print("propagated:    ", (row_hat @ x).round(2))
print("x - propagated:", (x - row_hat @ x).round(2))

# %% [markdown]
# Propagation has smeared the odd reading over its neighbours, and sensor 2 no longer stands out. It
# is the *difference* between a reading and its propagated value that points at the culprit.
# Remember this when we assemble the model.
#
# So far nothing is learned. A **GCN layer** adds a matrix of weights $W$ and a ReLU:
#
# $$
# \hat{A}_{ij} = \frac{(A + I)_{ij}}{\sqrt{d_i d_j}},
# \qquad H = \operatorname{ReLU}(\hat{A} X W).
# $$
#
# Here $I$ is the identity matrix and $d_i$ is the sum of row $i$ of $A + I$. $X$ has a row for each
# sensor and a column for each feature, which is any number that describes the sensor. $W$ turns
# those features into new ones, $H$. With $W = (1, -1)$, our one feature becomes two:

# %%
np.maximum(row_hat @ x[:, None] @ [[1.0, -1.0]], 0).round(2)

# %% [markdown]
# The first says how warm it is around each sensor. The second would say how cold, and the ReLU has
# switched it off. Every sensor uses the same $W$, so a larger network needs no more weights.
#
# ### Exercise 2: a GCN layer
#
# Write the whole layer in NumPy, starting from the plain adjacency matrix. `x` is sensors by
# features, and `weights` is features by new features.


# %%
def gcn_layer(links, x, weights):
    """ReLU(A_hat X W), with a row a sensor."""
    ...


lesson.check(gcn_layer)

# %% [markdown]
# Here are the paper's two layers in the package. Each also adds a bias, and the second has no ReLU.
# The tensors hold their features first, which is faster, so $W$ multiplies from the left.

# %%
show_source(gcn_gru.normalised_adjacency, gcn_gru.GCN)

# %% [markdown]
# ### The spectral view
#
# The paper introduces graph convolution in another way, as a filter. Some patterns of readings keep
# their shape when propagated, and are only scaled: $\hat{A} u = \mu u$. Such a pattern $u$ is an
# **eigenvector** of $\hat{A}$, and the factor $\mu$, here between −1 and 1, is its **eigenvalue**.
# A graph of $n$ sensors has $n$ such patterns, and any set of readings is a weighted sum of them,
# as a chord is a sum of tones. ([Lesson 06](06_pca_key_indicators.ipynb) works out eigenvectors by
# hand. You can skip to the GRU without losing the thread.)

# %%
a_hat = gcn_gru.normalised_adjacency(links).toarray()
factors, patterns = np.linalg.eigh(a_hat)  # a column a pattern, by rising eigenvalue

fig, axes = plt.subplots(2, 2, figsize=(8, 3.8), sharex=True, sharey=True)
for ax, index in zip(axes.flat, [-2, -3, -5, 3], strict=True):
    shades = {"c": patterns[:, index], "cmap": "RdBu_r", "vmin": -0.4, "vmax": 0.4}
    network_map(ax, vlinder.positions, neighbours, color=None, s=45, edgecolor="grey", **shades)
    ax.set_title(f"μ = {factors[index]:.2f}")
    ax.label_outer()
fig.suptitle(
    "Smooth patterns survive propagation; rough ones do not (red is above zero, blue below)"
)
show(fig, "Four eigenvectors on the map: three vary between regions, one between close neighbours.")

# %% [markdown]
# Put the patterns in the columns of $U$. Then $U^\top x$ says how much of each pattern is in the
# readings $x$. A **spectral filter** multiplies each amount by a number of its own, and adds the
# patterns up again: $U \operatorname{diag}(g)\, U^\top x$, where $\operatorname{diag}(g)$ has those
# multipliers on its diagonal. Choose the eigenvalues as the multipliers, and that filter is our
# propagation:

# %%
snapshot = np.nan_to_num(evening[20] - np.nanmean(evening[20]))
np.allclose(patterns @ (factors * (patterns.T @ snapshot)), a_hat @ snapshot)

# %% [markdown]
# So propagation keeps what is smooth, such as weather, and damps what is rough, such as one wrong
# sensor. (Many texts use the **Laplacian** $I - \hat{A}$, which has the same eigenvectors, and call
# its eigenvalues $1 - \mu$ frequencies.)
#
# A filter with free multipliers needs all of $U$, which is $n^2$ numbers. Propagation needs only
# the links, kept in a **sparse** matrix that stores no zeros. On a large simulated network, that
# matters:

# %%
large = gcn_gru.normalised_adjacency(
    wsnlab.graph.adjacency(wsnlab.graph.nearest_neighbours(simulate(5000, 1)))
)
print(f"U would hold {5000**2:,} numbers; the sparse matrix holds {large.nnz:,}")

# %% [markdown]
# ## Remembering: the GRU
#
# To notice a jump, a model must remember what came before. A GRU reads a series one step at a time
# and carries a memory along, its **state** $h$. It is a lighter relative of the LSTM of
# [lesson 04](04_dqn_cleaning.ipynb), with two **gates**: numbers between 0 and 1 that act as taps.
# At each step, with the input $x_t$:
#
# $$
# \begin{aligned}
# q_t &= \sigma(W_q x_t + U_q h_{t-1}) && \text{the reset gate} \\
# z_t &= \sigma(W_z x_t + U_z h_{t-1}) && \text{the update gate} \\
# c_t &= \tanh(W_c x_t + q_t \, U_c h_{t-1}) && \text{the candidate} \\
# h_t &= z_t \, h_{t-1} + (1 - z_t) \, c_t && \text{the new state}
# \end{aligned}
# $$
#
# The sigmoid $\sigma(a) = 1 / (1 + e^{-a})$ squeezes any number into 0 to 1, and $\tanh$ into the
# range from −1 to 1. The $W$ and $U$ are learned weights (this $U$ has nothing to do with
# eigenvectors, and $z$ and $c$ are not the LSTM's). The **candidate** is a proposal for the new
# state, and the **reset gate** sets how much of the past goes into it. The **update gate** then
# blends old and new: with $h_{t-1} = 0.2$, $c_t = 0.6$ and $z_t = 0.75$, the new state is
# $0.15 + 0.15 = 0.3$.
#
# **Predict first.** Below, the state is a single number, $W_c = 1$ and $U_c = -1$, and you hold the
# gates. What does the state do when the update gate is 1? And when both gates are 0?

# %%
signal = np.repeat([0.0, 0.8, 0.0], [5, 15, 10])

fig, ax = plt.subplots(figsize=(8, 2.8))
ax.plot(signal, color=COLOURS["normal"], drawstyle="steps-mid", label="input $x$")
ax.set(xlabel="step", ylabel="value (no unit)", ylim=(-0.6, 1))


@explore(
    ax,
    alt="An input that steps up and down again, and the state of a GRU that follows it.",
    update=(0.0, 1.0, 0.05),
    reset=(0.0, 1.0, 0.05),
)
def draw_gates(ax, update=0.2, reset=1.0):
    states = [0.0]
    for value in signal:
        states.append(update * states[-1] + (1 - update) * np.tanh(value - reset * states[-1]))
    ax.plot(states[1:], marker=".", color=COLOURS["blue"], label="state $h$")
    ax.legend(loc="upper right")
    ax.set_title(f"The state reaches {states[6]:.2f} at the jump and settles at {states[20]:.2f}")


# %% [markdown]
# With the update gate at 1 nothing gets in, and just below 1 the state is a slow average. With both
# gates at 0 it has no memory, and only squeezes the input. Now open the reset gate: the past is
# *subtracted* from the input, so the state overshoots at each jump. That is the makings of a change
# detector. A real GRU sets its own gates at every step, and ours has 16 numbers in its state.
#
# ### Exercise 3: one step of a GRU
#
# `x` and `state` are single numbers. `w` holds $W_q, W_z, W_c$ and `u` holds $U_q, U_z, U_c$.


# %%
def gru_step(x, state, w, u):
    """The new state."""
    ...


lesson.check(gru_step)

# %% [markdown]
# ## The paper's model
#
# The model judges a **window**, which in this lesson holds every sensor at once: three healthy
# steps, then the step under test.
#
# 1. At each step, two GCN layers turn the readings $X$ into two features a sensor, $S$.
# 2. The raw reading is joined on as a third. Without it, the model would see only smeared values.
# 3. One GRU, shared by all sensors, reads each sensor's four steps.
# 4. A dense layer, with weights $W$ and bias $b$, gives the probabilities $Y$ of healthy and faulty.
#
# $$
# S = \operatorname{GCN}(X), \qquad
# Y = \operatorname{softmax}\big(W \tanh(\operatorname{GRU}([S, X])) + b\big)
# $$
#
# You will recognise your `gru_step` in the listing, now with matrices. `x` and `h` have a column
# for each sensor of each window, so one product serves them all. A row of ones under `x` gives each
# gate a bias.

# %%
show_source(gcn_gru.GRU, gcn_gru.GCNGRU)

# %% [markdown]
# The softmax is left to the loss, as in the primer. The paper trains with **RMSprop**, which is
# much like Adam: it divides each weight's step by the recent size of its gradient. We also let the
# learning rate fall to zero as training ends.

# %%
show_source(gcn_gru.train)

# %% [markdown]
# ## The experiment
#
# The paper injects its faults in 10% of the training steps and 5% of the test steps, each time at
# 5% of the sensors. We do the same on Vlinder, with faults of +1 °C, training on the first 60% of
# the days. One pass over the test days holds few faults, so we pool many draws.
#
# One missing reading would spread NaN over two hops. So a gap is filled from the neighbours' median
# first, and is left out of the loss and the scores. A sensor with no neighbours needs no special
# care: it still has its link to itself.

# %%
split = WindowSplit(vlinder, size=1.0, seed=0, chronological=True)
test = split.test()
print(f"{test.truth.sum():,} of {test.present.sum():,} test readings are faulty")

# %% [markdown]
# ### Exercise 4: the paper's three rates
#
# The paper gives lesson 00's scores new names. Its **detection rate** (DR) is accuracy, and its
# **fault detection rate** (FDR) is recall. Its wording for the **false alarm rate** (FAR) would make
# that simply 1 − DR, so we keep the usual meaning: the share of healthy readings that are flagged.


# %%
def three_rates(found, missed, false_alarms, left_alone):
    """DR, FDR and FAR, from the counts of TP, FN, FP and TN, in that order."""
    ...


lesson.check(three_rates)

# %% [markdown]
# ### The rivals
#
# The paper compares its model with three others.
#
# - **DFD** (distributed fault detection) is a vote. Two neighbours *disagree* if the difference
#   between their readings is over $\theta_1$ and has also changed by more than $\theta_2$. A sensor
#   that disagrees with fewer than half of its neighbours is *likely good*. One that has a clear
#   majority of likely-good neighbours on its side is *good*, and passes verdicts on to the rest.
# - **NDFD** counts a disagreement if either limit is passed, and flags a sensor that disagrees with
#   half of its likely-good neighbours. We reconstructed both without the original papers at hand.
# - **GRU** is the paper's model without the graph.
#
# We add simple rules. **All normal** flags nothing. **Median** is lesson 00's detector, and
# **median of change** applies it to the change since the last step. **Ridge residual** regresses
# each sensor on its ten neighbours now, and on them and itself a step ago, and flags a large
# residual. A trained network will learn that all the faults are positive, so to be fair these three
# look only upwards; **two-sided ridge** looks both ways. Thresholds, limits and penalties are tuned
# on the training days.
#
# ### Two improvements
#
# The paper injects its training faults once, so the model meets the same few again and again. But
# faults cost nothing to make: **fresh faults** injects new ones in every batch.
#
# **GCN-GRU+** is our best variant. It has fresh faults too, and trains on weather exaggerated by up
# to a half, to prepare for rougher days than it has seen. And since shared weights cannot learn
# which neighbours suit *this* sensor, we hand it each sensor's ridge residual, its change and its
# usual noise as extra features. The layers stay the same.

# %%
show_source(fresh_faults)

# %% [markdown]
# The next cell tunes the rules and trains four networks, which takes about a quarter of a minute.

# %%
detectors = fit_detectors(split)
scores = score_table(split, detectors)
scores.map("{:.5f}".format)

# %% [markdown]
# Look at DR first. Flagging nothing scores above 0.997, so DR can hardly tell the methods apart. We
# go by F1, and plot its distance from 1, leaving out the two hopeless rows.

# %%
fig, ax = plt.subplots()
error_bars(ax, scores["f1"].drop(["all normal", "median"]))
ax.set_title("On Vlinder, simple rules rival the paper's model; GCN-GRU+ leads")
show(fig, "Bars of error by method: long for DFD, NDFD and GRU, shortest for GCN-GRU+.")

# %% [markdown]
# That is one seed. Here is the stored spread of F1 over five:

# %%
score_summary("graph_vlinder")[["f1"]]

# %% [markdown]
# On average the paper's model beats its three rivals. But the GRU alone is not far behind, because
# at five-minute steps time is the stronger clue. And the ridge residual, which trains in a blink,
# beats them all. Only GCN-GRU+ does better, and it has the ridge residual to build on.
#
# ## Where it breaks
#
# The map shows the ten moments of the test days at which the weather was roughest, so false alarms
# are far more common here than usual. We add a fault to five stations.
#
# **Predict first.** The model was trained on +1 °C. Will it find −2 °C, which is twice as wrong? Will
# it find +2 °C if the fault began before the window did?

# %%
complete = windows_ending(split.values, np.sort(split.test_ends))
complete = complete[~np.isnan(complete).any(axis=(1, 2))]
roughest = complete[np.argsort(-change_residual(complete, neighbours).max(axis=1))[:10]]
broken = np.isin(np.arange(27), [2, 7, 11, 15, 22])

fig, ax = plt.subplots(figsize=(8, 3.3))
network_map(ax, vlinder.positions, neighbours, color=COLOURS["normal"])
outcome_legend(ax)


@explore(
    ax,
    alt="A map of the stations, marking faults, true positives, false negatives and positives.",
    method=list(detectors)[1:],
    size=[-2.0, -1.0, -0.5, 0.5, 0.75, 1.0, 1.5, 2.0],
    moment=(0, 9, 1),
    lasting=False,
)
def draw_outcomes(ax, method="GCN-GRU", size=0.75, moment=0, lasting=False):
    window = roughest[moment].copy()
    window[0 if lasting else -1 :, broken] += size
    counts = mark_outcomes(ax, points, broken, detectors[method](window[None])[0])
    ax.set_title(f"{method}, faults of {size:+g} °C at moment {moment}: {counts}")


# %% [markdown]
# It finds neither. Switch to DFD or the two-sided ridge, and the negative faults appear. For the
# lasting ones try the plain median, which needs no jump; even it finds only the larger ones, and
# not reliably.
#
# Here is the same test on all the test windows, without retraining. We also try faults of half the
# size.

# %%
stress = scores[["f1"]].set_axis(["as trained"], axis=1).join(stress_table(split, detectors))

fig, ax = plt.subplots(figsize=(8, 3.6))
f1_grid(ax, stress.drop("all normal"))
ax.set_title("Change the fault, and every trained network fails")
show(fig, "F1 by method and fault: only three rules survive negative faults, and none the others.")

# %% [markdown]
# Faults of half the size fall under every threshold, the rules' too.
#
# The networks did not learn what a fault is. They learned "an upward jump of about 1 °C at the last
# step", because that is all that we showed them. A lasting fault has no jump in the window, and the
# paper's three healthy steps assume it away. In service, nobody promises you a healthy history: a
# fault that is missed at its first step is missed for good.
#
# ## The paper's own networks
#
# The rest needs downloaded data. The paper adds 20 °F to the daily temperatures of 150 US cities in
# 2003, and 3 kPa to five-day means of sea-level pressure. Our data are close relatives of those, not
# the same tables. This time we follow the paper in splitting the windows 6:4 *at random*.

# %%
us = fetched(wsnlab.load, "us_temperature")
if us is not None:
    us_split = WindowSplit(us, size=20.0, seed=0)
    us_detectors = fit_detectors(us_split)
    us_scores = score_table(us_split, us_detectors)
    fig, ax = plt.subplots()
    error_bars(ax, us_scores["f1"].drop("all normal"))
    ax.set_title("On US temperatures the graph matters: the GRU alone is far behind")
    show(fig, "Bars of error by method: longest for the GRU alone, shortest for GCN-GRU+.")

# %% [markdown]
# From one day to the next, a front can warm a city by 20 °F, so a jump alone proves little. Only the
# neighbours can say whether it was weather. Here are the paper's rates for this seed, and then the
# stored five-seed F1, with the altered faults beside it.

# %%
us_scores.map("{:.5f}".format) if us is not None else None

# %%
score_summary("graph_us")[["f1", "half the size", "negative", "lasting"]]

# %% [markdown]
# The paper's model beats its own three rivals, and again **the ridge residual beats the paper's
# model**. Fresh faults close part of that gap, and GCN-GRU+ moves ahead. Unlike on Vlinder, the
# median and the ridge survive lasting faults: 20 °F is far beyond the usual gap between neighbours,
# so they need no jump. The paper's model could have used that clue, but its training never
# required it.
#
# ### A split by time
#
# Windows overlap. After a random split, most test steps have already appeared inside a training
# window, and the training days cover every season. Let us train on January to early August instead,
# and test on the rest of the year. One seed runs live; the five-seed columns are stored.

# %%
by_time = score_summary("graph_us")["f1"].to_frame("random split, stored")
by_time["split by time, stored"] = score_summary("graph_us_chronological")["f1"]
few = ["ridge residual", "GCN-GRU", "GCN-GRU+"]
if us is not None:
    later = WindowSplit(us, size=20.0, seed=0, chronological=True)
    by_time["split by time, live"] = score_table(later, fit_detectors(later, few))["f1"]
by_time.loc[few]

# %% [markdown]
# We suspected that the overlap flattered the paper's model, and it does not: its score even rises,
# to draw level with the ridge residual. The faults are injected afresh, so there is little to
# memorise. Do not lean on the small differences, though. A split by time always tests the same five
# months, where a handful of freak days decides the score.
#
# ### Sea-level pressure

# %%
pressure = fetched(wsnlab.load, "sea_level_pressure")
pressure_scores = None
if pressure is not None:
    sea = WindowSplit(pressure, size=3.0, seed=0)
    names = [name for name in METHODS if "fresh" not in name]
    pressure_scores = score_table(sea, fit_detectors(sea, names)).map("{:.5f}".format)
pressure_scores

# %% [markdown]
# These pressures come from a weather model and are very smooth, so 3 kPa stands out like a tower.
# Every method that looks at the neighbours is almost perfect, even the plain median. A test that
# all pass cannot rank them.
#
# ## The paper and our measurements
#
# The paper's table of scores is missing from our copy, so we can check only its claims.
#
# | The paper says | We measure | Why they differ |
# | --- | --- | --- |
# | GCN-GRU beats DFD, NDFD and GRU on DR, FDR and FAR | True on US temperature. On Vlinder NDFD has the higher FDR; on pressure DFD is perfect too | Tuned rules leave little room on easy faults |
# | The graph makes it better than a GRU | By far on daily and five-day data, by a little on Vlinder | The shorter the step, the more a jump tells by itself |
# | It uses space and time effectively | A ridge regression does as well or better on all three networks | The paper has no linear baseline |
# | 20 °F is a very small change, hard to pick out | The neighbour median finds most such faults | It is small beside the year's range, but large beside the gap between neighbours |
#
# **Our choices:** the five-nearest graph, the layers' sizes, the scaling of the readings, the
# learning rate, batches in which half of the windows are faulty, tuned thresholds, the imputation
# of gaps, pooled draws, and everything about fresh faults and GCN-GRU+.
#
# ## Summary
#
# - A graph convolution passes messages between neighbours, one hop a layer. It keeps smooth
#   patterns, and its cost grows with the number of links.
# - A GRU's gates decide what to remember, which lets it compare a reading with the past.
# - When faults are rare, accuracy says nothing. Use F1, and try a linear baseline first.
# - A trained detector knows only the faults that it was shown. Test it on others.
#
# ## Open task: faults of any sign and age
#
# This task has no published solution. Your student id sets the size of a simulated network.
# `history` holds healthy readings, time by sensor, and `neighbours` each sensor's ten nearest.
# `windows` holds later readings, window by step by sensor, in shuffled order. In a fifth of the
# windows, 5% of the sensors are off by 4 to 8 °C in either direction. A quarter of those faults
# began at each of the last three steps, and a quarter before the window. Say which sensors are
# faulty at each window's last step.
#
# The baseline is a two-sided median of change, from the first step to the last. Matching its error
# (1 − F1) on unseen data earns half marks, and halving it earns full marks. Which faults can it never
# see? `wsnlab.lessons.gcn_gru.protocol.inject_offsets` makes training faults for a rule or a
# network of your own.

# %%
STUDENT = "your id"
case = lesson.task.example(STUDENT)  # to practise on: case.inputs and case.truth


def judge_windows(history, windows, neighbours):
    """A boolean array, window by sensor: True where you believe that the last reading is faulty."""
    ...


lesson.check(judge_windows, STUDENT)

# %% [markdown]
# ## References
#
# - Chen Junjie, Deng Honggao, Ma Mou and Jiang Junzheng, "GCN-GRU: a fault detection model for
#   wireless sensor networks" (in Chinese), 2022.
# - T. Kipf and M. Welling, "Semi-supervised classification with graph convolutional networks",
#   *ICLR*, 2017.
# - K. Cho and others, "Learning phrase representations using RNN encoder-decoder for statistical
#   machine translation", *EMNLP*, 2014: the GRU.
# - Chen, Kher and Somani, 2006 (DFD), and Jiang, *Sensors* 9(2):1282, 2009 (NDFD).
# - US temperatures: the University of Dayton's archive of NOAA's Global Summary of the Day.
#   Pressure: the NCEP/NCAR Reanalysis (Kalnay and others, 1996) from NOAA PSL, in a subset by the
#   Santander Meteorology Group.
