# %% [markdown]
# # 10 · One benchmark for every method
#
# A colleague has forty soil sensors and one afternoon, and asks which of this course's methods to
# use. You look up the scores. The neighbour median had an F1 of about 0.3 in lesson 00. The
# prototypes were over 90% accurate in lesson 02, and so were the agent in lesson 04 and GCN-GRU in
# lesson 05. It seems that any of the three will do.
#
# But those numbers cannot be compared. Each lesson followed its own paper, with its own data, its
# own faults and its own score. To answer your colleague we need a **benchmark**: one set of problems
# and one **protocol**, the rules for what a method may see and how it is scored.
#
# **You will be able to** set up a fair comparison, tell a real lead from luck, weigh quality
# against cost, and enter a detector of your own.
#
# **You need** the lessons up to [06](06_pca_key_indicators.ipynb), and
# [09](09_clean_your_own_data.ipynb). **It takes** about two hours. It runs offline on Vlinder and on
# simulated records; the last experiment needs downloaded data.

# %%
from functools import partial
from itertools import cycle

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.stats import ttest_rel
from sklearn.decomposition import PCA

import wsnlab.cleaning.trial
from wsnlab.course import (
    COLOURS,
    explore,
    fetched,
    mean_scores,
    score_summary,
    shade,
    show,
    start_lesson,
    stored_scores,
)
from wsnlab.lessons.benchmark import (
    QUICK_DETECTORS,
    calibrated,
    detection,
    entry,
    healthy_records,
    long_injections,
    real_detection,
    run_length,
    short_faults,
    show_protocol,
    vlinder_parts,
)

lesson = start_lesson("10")
my = lesson.answers  # your exercises once they pass, and the worked solutions until then

# %% [markdown]
# ## Three questions, three tracks
#
# One number would hide too much, so the benchmark has several **tracks**, each with a question of
# its own.
#
# | Track | The question | The data | The score |
# | --- | --- | --- | --- |
# | short | Does it find brief faults? | Vlinder, with spikes, offsets, drifts, stuck runs and noise of up to five hours | F1 |
# | long | Does it find faults that it was not prepared for? | Vlinder, with twelve kinds of fault that last up to two days | F1 |
# | harm | Does it leave healthy data alone? | simulated sunlight, rain, rooms and tides, with no faults | the share flagged |

# %%
earlier, later = vlinder_parts()
[short], [sunlight, *_] = short_faults(seed=0), healthy_records(seed=0)
battery = long_injections(seed=0)[0]
examples = {
    "short faults": (short.values, short.truth, short.truth.sum(axis=0).argmax()),
    "a long fault": (battery.network.values, battery.truth, battery.faults[3].sensor),
    "healthy sunlight": (sunlight.values, sunlight.truth, 0),
}

fig, axes = plt.subplots(1, 3, figsize=(8, 2.8))
for ax, (name, (values, truth, sensor)) in zip(axes, examples.items(), strict=True):
    ax.plot(values[:, sensor], color=COLOURS["black"], linewidth=0.6)
    shade(ax, np.arange(len(values)), truth[:, sensor], COLOURS["red"])
    ax.set(xlabel="step", ylabel="power" if "sun" in name else "temperature (°C)", title=name)
show(fig, "One sensor from each track: with brief faults, with one long fault, and with none.")

# %% [markdown]
# A long fault often starts from nothing, as a dying battery does. Nobody could find its first
# readings, so that track counts a faulty reading only once it is more than three fault units off.
#
# ## The protocol
#
# Every method gets the same two things: a healthy **history** to learn from, and the later
# **values** to judge. Every method with settings gets the same help in choosing them, too. A
# benchmark in which the author tunes one method with care and runs the others as they come measures
# only the author's care.

# %%
show_protocol()

# %% [markdown]
# The papers' networks were each made for another problem, so we had to adapt them. All three read
# the same seven features: the ridge's residual, the median's residual and its jump, each with and
# without its sign, and the size of the reading's change. These adaptations are ours, and a better
# one might score higher.
#
# | Method | Lesson | Its score for a reading |
# | --- | --- | --- |
# | neighbour median | 00 | the size of its residual |
# | ridge residual | 03 | the same, from a regression on ten neighbours |
# | PCA | 06 | the size of its reconstruction error; see below |
# | prototypes | 01, 02 | the log odds of a fault, from the correlation curve and the features of the 64 steps around it |
# | DQN | 04 | the Q-value of flagging less that of keeping, from the last eight steps |
# | GCN-GRU | 05 | the log odds of a fault, from the last eight steps of the whole network |
# | clean | 09 | none: it is run with its defaults, and what it replaces counts as flagged |
#
# ### PCA as a detector
#
# One of these is new. Treat each step as a record, and each sensor as an indicator. Healthy steps lie
# close to a few principal components, because all the stations feel the same weather. So project a
# new step on those components, and see what is left over. With the components as the columns of $V$,
# and the history's mean $\mu$ taken off the readings $x$, the **reconstruction error** is
#
# $$
# e = (x - \mu) - (x - \mu)\, V V^\top.
# $$
#
# The product with $V$ says how much of each component there is in the step, and the product with
# $V^\top$ rebuilds the readings from those amounts.
#
# By hand: two sensors have always read alike, around a mean of 10, so the one component is
# $(1, 1) / \sqrt{2}$. Now they read 14 and 12. Centred, that is $(4, 2)$, and its projection is
# $(3, 3)$. The error is $(1, -1)$. With only two sensors, PCA cannot say which one is wrong.
#
# ### Exercise 1: the reconstruction error
#
# `history` and `values` are time by sensor. Use the eigenvectors of the history's covariance matrix
# that have the `kept` largest eigenvalues. The sensors share a unit, so do not scale them.


# %%
def reconstruction_error(history, values, kept):
    """Time by sensor, with its sign."""
    ...


# NameError? Run the cells above first: Run > Run All Above Selected Cell
lesson.check(reconstruction_error)

# %%
library = PCA(3).fit(earlier.values)
theirs = short.values - library.inverse_transform(library.transform(short.values))
agrees = np.allclose(my.reconstruction_error(earlier.values, short.values, 3), theirs)
print("It agrees with scikit-learn:", agrees)

# %% [markdown]
# To enter the benchmark, a method offers its candidates: here one, two, three or five components,
# with the error taken as it is or over each sensor's usual error. `calibrated` does the rest of the
# diagram.


# %%
def pca_candidates(history, seed):
    def size(values, kept, scale):
        return np.abs(my.reconstruction_error(history, values, kept)) / scale

    candidates = []
    for kept in [k for k in (1, 2, 3, 5) if k <= history.shape[1] / 2]:
        usual = my.reconstruction_error(history, history, kept).std(axis=0) + 1e-12
        candidates += [partial(size, kept=kept, scale=scale) for scale in (1, usual)]
    return candidates


detectors = QUICK_DETECTORS | {"PCA": calibrated(pca_candidates)}

# %% [markdown]
# ## Your entry
#
# Now add a detector of your own. It is one function, from the `history` and the `values` to a flag
# for each reading. The one below is there to be replaced. It flags a reading that is far from the
# median of the whole network, or that lies in a longer run of equal readings than the history ever
# had. Your answer to an earlier open task is a good start.


# %%
def my_detector(history, values):
    old, new = (x - pd.DataFrame(x).median(axis=1).to_numpy()[:, None] for x in (history, values))
    far = np.abs(new - np.nanmedian(old, axis=0)) > 4 * np.nanstd(old, axis=0)
    return far | (run_length(values) > run_length(history).max(axis=0))


detectors["yours"] = entry(my_detector)

# %% [markdown]
# ## The results
#
# Each of five seeds draws its own faults and its own healthy records. The four quick rows are
# computed now. The other four take minutes, so they are **stored**: they ran on the very same cases,
# and the table says which they are. `seconds` is the processor time to learn and to flag once.
#
# **Predict first.** Which method will lead on short faults? Will the order be the same on long ones?

# %%
live = pd.concat({seed: detection(detectors, seed) for seed in range(5)}, names=["seed"])
stored = stored_scores("benchmark_detection").drop(list(detectors), level=1, errors="ignore")
scores = pd.concat([live, stored])
means = scores.groupby("method", sort=False).mean()
means.round(3).assign(source=np.where(means.index.isin(detectors), "run now", "stored"))

# %%
fig, ax = plt.subplots(figsize=(8, 3.2))
ax.set_yticks(range(len(means)), means.index)
ax.set(ylabel="method", ylim=(len(means) - 0.5, -0.5))


@explore(
    ax, alt="Each method's mean score, with a dot for each seed.", track=["short", "long", "harm"]
)
def draw_track(ax, track="short"):
    by_seed = scores[track].unstack("seed").loc[means.index]
    colours = [COLOURS["orange" if name == "yours" else "sky"] for name in means.index]
    ax.barh(range(len(means)), means[track], color=colours)
    ax.plot(by_seed.to_numpy(), range(len(means)), ".", color=COLOURS["black"])
    harm = track == "harm"
    ax.set_xlim(0, 1.05 * by_seed.max(axis=None) if harm else 1)
    ax.set_xlabel("share of healthy readings flagged" if harm else "F1")
    ax.set_title(f"Best on this track: {means[track].idxmin() if harm else means[track].idxmax()}")


# %% [markdown]
# <details><summary>Check your prediction</summary>
#
# `clean` leads on short faults, then GCN-GRU. On long ones the order changes: the humble median
# overtakes ridge regression and PCA, and comes close to GCN-GRU.
#
# </details>
#
# Two things deserve a second look. **No paper's network comes near the score that it had at home.**
# In lesson 02 a window was known to hold the start of its fault, and in lesson 05's protocol each
# fault was one step old. Here every reading of every fault must be found, including the quiet middle
# of an offset.
#
# And **`clean` has advantages that the table does not show**. It was trained for half an hour, on
# faults of both kinds and on the simulators of the harm track, though never on Vlinder. Its authors
# also wrote this benchmark, and had looked at Vlinder while they designed it. Distrust any table in
# which the authors' own method wins, this one included. The real faults below are a harder test,
# though the authors of `clean` had seen those too.
#
# ### Is that lead real?
#
# The dots of two methods often overlap, because some seeds draw harder faults than others. But all
# methods met the *same* faults. So we subtract their scores seed by seed, and the seed's luck
# cancels. This is a **paired comparison**. For $n$ differences $d$ with the mean $\bar d$ and the
# sample standard deviation $s_d$, the **standard error** of that mean is $s_d / \sqrt{n}$. With five
# seeds, believe a lead of about three standard errors or more.
#
# ### Exercise 2: a paired comparison
#
# `a` and `b` hold two methods' scores, seed by seed. For `[0.62, 0.84]` and `[0.60, 0.80]` the
# differences are 0.02 and 0.04, so the answer is a lead of 0.03 with a standard error of 0.01.


# %%
def paired_difference(a, b):
    """The mean of a - b, and its standard error."""
    ...


lesson.check(paired_difference)

# %%
TRACK = "short"  # try "long"
by_seed = scores[TRACK].unstack("method")
rivals = by_seed.drop(columns="yours")
leads = pd.DataFrame(
    {name: my.paired_difference(by_seed["yours"].values, rivals[name].values) for name in rivals},
    ["your lead", "standard error"],
).T.astype(float)
leads["their ratio"] = leads["your lead"] / leads["standard error"]
leads["SciPy's t"] = [ttest_rel(by_seed["yours"], rivals[name]).statistic for name in rivals]
leads.sort_values("your lead")

# %% [markdown]
# The ratio is the statistic of the paired t-test. It speaks only of other faults *on this network*,
# since that is all that the seeds vary.
#
# One more warning. If you change `my_detector`, rerun, and keep what scores best, you are tuning on
# the test data, and your row will flatter you. Try your ideas on `practice` below, and come here
# once.

# %%
practice = wsnlab.cleaning.trial.plant(earlier.steps(800), seed=0)
found = my_detector(earlier.values[:800], practice.network.values)
print(
    f"F1 on the practice faults: {wsnlab.metrics.reading_scores(practice.truth, found)['f1']:.2f}"
)

# %% [markdown]
# ### Quality against cost
#
# A method is **dominated** if another is at least as cheap and at least as good, and strictly better
# on one of the two. If only these two things matter, nobody should choose such a method. The others
# make up the **Pareto front**, and among those the choice depends on what your time is worth.
#
# ### Exercise 3: the Pareto front
#
# For the costs `[1, 2, 3]` and the qualities `[0.6, 0.5, 0.9]`, the first method dominates the
# second, so the answer is `[True, False, True]`.


# %%
def pareto_front(cost, quality):
    """True for each method that no other dominates."""
    ...


lesson.check(pareto_front)

# %%
front = my.pareto_front(means["seconds"].to_numpy(), means[TRACK].to_numpy())

fig, ax = plt.subplots(figsize=(8, 3.4))
best = means[front].sort_values("seconds")
ax.step(best["seconds"], best[TRACK], where="post", color=COLOURS["grey"], label="Pareto front")
for (name, row), marker in zip(means.iterrows(), cycle("osD^v<>P"), strict=False):
    ax.scatter(row["seconds"], row[TRACK], marker=marker, s=50, label=name, zorder=3)
ax.set(xscale="log", xlabel="processor time to learn and to flag (s)", ylabel=f"F1, {TRACK} faults")
ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))
ax.set_title(f"Not dominated: {', '.join(best.index)}")
show(fig, "F1 against processor time for each method, with a staircase through the best of them.")

# %% [markdown]
# `clean` looks cheap because its half hour of training was spent once, by someone else. The papers'
# networks pay for theirs on every new network. (The stored times come from our machine, so compare
# them with yours only roughly.)
#
# ## Where the simple ones break
#
# Ridge regression makes closer estimates than the median does. Why, then, does it lose on long
# faults?
#
# **Predict first.** Below, one station is faulty and all the others are healthy. Will any of the
# others be flagged?

# %%
fitted = {name: learn(earlier.values, 0) for name, learn in detectors.items()}
fig, ax = plt.subplots(figsize=(8, 3))
ax.set(xlabel="step", ylabel="station")


@explore(
    ax,
    alt="A map of flags by station and step, while one station has an offset.",
    method=list(fitted),
    offset=[0, 5, 10, 20, 50, 273],
)
def draw_flags(ax, method="ridge residual", offset=50):
    values = later.values
    values[600:1000, 7] += offset
    flags = fitted[method](values)
    ax.imshow(flags.T, aspect="auto", cmap="Greys", vmin=0, vmax=1)
    blamed = np.sum(np.delete(flags[600:1000].mean(axis=0), 7) > 0.5)
    ax.set_title(f"Station 7 reads {offset} °C too high. Healthy stations blamed with it: {blamed}")


# %% [markdown]
# <details><summary>Check your prediction</summary>
#
# Yes, once the fault is large. A weighted sum passes a share of the error on to every station that
# has the faulty one as a neighbour, and so does PCA's projection. A median ignores it.
#
# </details>
#
# The mend is the one from lesson 09: let the median tame the readings before a regression sees them.
#
# ## The correctors
#
# Correctors are compared with perfect flags: we remove the readings that the faults would have
# covered, and score the **mean absolute error** (MAE) of the estimates, in °C. The last panel is a
# real test. AQI-36 is a year of air pollution at 36 stations in Beijing, with a published set of
# gaps copied from real outages; its unit is µg/m³. All of these scores are stored.

# %%
gaps = mean_scores("benchmark_correction").rename(columns="{} gaps".format)
correctors = gaps.iloc[:, :2].assign(**{"AQI-36": mean_scores("benchmark_real_gaps")["mae"]})

fig, axes = plt.subplots(1, 3, figsize=(8, 2.9), sharey=True)
for ax, (name, errors) in zip(axes, correctors.items(), strict=True):
    ax.bar_label(ax.barh(errors.index, errors, color=COLOURS["sky"]), fmt="%.2f", padding=2)
    ax.set(xlabel=f"MAE ({'µg/m³' if name == 'AQI-36' else '°C'})", title=name)
    ax.margins(x=0.3)
axes[0].set_ylabel("corrector")
axes[0].invert_yaxis()
show(fig, "The error of seven correctors on short gaps, on long gaps and on AQI-36.")

# %% [markdown]
# On short gaps a sensor's own readings at the two ends say the most, and even a straight line beats
# every method that asks only the neighbours. On long gaps the line is hopeless, and the neighbours
# are all that there is. "Anchored" ridge, lesson 09's `impute`, uses both, so it never does
# badly. `clean` leads throughout: its regression looks at the neighbours and at the recent past
# together. Neither RBF network does much better than plain ridge regression anywhere.
#
# ## Real faults
#
# Injected faults are the ones that we thought of. At five sites on the Logan River in Utah,
# technicians went through a year of temperature, conductivity, pH and oxygen, and marked what was
# wrong. The history is the first half of 2019, with their faults blanked, and the values are the
# second half as it was logged. These scores are stored, with their spread over five seeds.

# %%
score_summary("benchmark_real_faults")

# %% [markdown]
# Everything that learns from the history finds most of the faults, and drowns them in false alarms.
# The history runs from winter to the snowmelt, and the values from summer to the next winter. The
# sites no longer relate to each other as they did, and each method takes that change for a fault.
# This is called **distribution shift**. `clean` fits its regressions to the record that it judges,
# and asks for witnesses. It still misses about a quarter of these faulty readings. Over the whole
# year, three simple checks edge past it if their thresholds are tuned on the answers, as the
# [results page](../docs/results.md) shows.
#
# If the data are at hand, here is your entry on the same test. This history has gaps. The entry
# that we gave you came last on injected faults, yet here it beats every method above except
# `clean`. A ranking belongs to its benchmark.

# %%
fetched(real_detection, {"yours": detectors["yours"]})

# %% [markdown]
# ## What to use when
#
# | If you have | Use | Because |
# | --- | --- | --- |
# | a file with no labels, to clean once | `clean`, and then `trial` | It needs no healthy history, and does the least harm. |
# | a few lines' room, or a mote's battery | the neighbour median, and a test for long runs | It is nearly free, and one bad neighbour cannot mislead it. |
# | readings that must be judged as they arrive | GCN-GRU, retrained as the seasons turn | It is the best here of those that look only at the past. `clean` looks ahead. |
# | a few examples of a new kind of fault | prototypes | They are better at classifying a fault than at finding its edges. |
# | no labels, but a reward for each decision | DQN | Where labels can be injected, as here, it only adds cost. |
# | gaps to fill | `clean`, or anchored ridge regression | They use both the sensor's own readings and its neighbours'. |
#
# On your own table, `wsnlab.cleaning.trial.plant(network)` injects the short faults, and
# `wsnlab.metrics.reading_scores` scores any detector's flags on them. Run that before you trust this
# table: your network is not Vlinder.
#
# ## Summary
#
# - A score belongs to a method and a protocol together. Compare methods only on the same cases, with
#   the same help in choosing their settings.
# - Test on faults that the methods were not prepared for, on healthy data, and on real faults.
# - Subtract seed by seed before you believe a lead, and put the cost beside the quality.
#
# ## Quiz

# %%
lesson.quiz(1, answer="")

# %%
lesson.quiz(2, answer="")

# %%
lesson.quiz(3, answer="")

# %%
lesson.quiz(4, answer="")

# %%
lesson.quiz(5, answer="")

# %%
lesson.quiz(6, answer="")

# %% [markdown]
# ## The term project
#
# Find or record data from at least five sensors, and write up to four pages for their owner. This
# part is marked by a person, not by a check.
#
# 1. What the reader assumed, and how you checked it against the file.
# 2. The repair list, with three faults that you believe and one that you doubt, and your reasons.
# 3. How large a fault must be to be found, by kind, for `clean`, for a simple baseline and for your
#    own detector. Say which differences are real.
# 4. One fault that this network could have and `clean` would miss. Inject it, and try a method from
#    another lesson on it. A careful negative result is worth as much as a success.
#
# ## References
#
# - The Logan River Observatory, Utah State University, for the river's readings and their labels.
# - A. Cini, I. Marisca and C. Alippi, "Filling the g_ap_s: multivariate time series imputation by
#   graph neural networks", *ICLR*, 2022: the split of AQI-36 that we use.
