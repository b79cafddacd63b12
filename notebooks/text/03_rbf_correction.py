# %% [markdown]
# # 03 · Correction with RBF networks
#
# We can now find a fault and classify it. But whoever computes the day's mean temperature still
# needs a number for each of those readings. What *should* the sensor have read?
#
# The last step of the paper by Yan and others (2022) answers with a radial basis function (RBF)
# network, trained in pieces on several machines. We shall build it, put it behind a detector, and
# see whether it beats a straight line.
#
# **You will be able to** fit a ridge regression and an RBF network, place its units by k-means and
# choose their number and width, train an ensemble in parallel, and score a correction honestly.
#
# **You need** [lesson 02](02_prototypical_networks.ipynb), and the product of two matrices. **It
# takes** about two hours, and runs offline on the real Vlinder network, with injected faults.

# %%
import time

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from joblib import parallel_config

import wsnlab
from wsnlab.course import COLOURS, explore, score_summary, shade, show, show_source, start_lesson
from wsnlab.lessons.rbf_correction import (
    PrototypeDetector,
    ResidualRBF,
    correct,
    correction,
    fit_correctors,
    fit_ridge,
    split_by_time,
)
from wsnlab.methods.kmeans import kmeans, squared_distances
from wsnlab.methods.rbf import RBF, RBFEnsemble, gaussian_units

lesson = start_lesson("03")

# %%
vlinder = wsnlab.load("vlinder")
split = split_by_time(vlinder)  # blanks the known faults, splits by time and finds the neighbours
station = split.train.readings.columns.get_loc("vlinder02")
near = split.neighbours[station]
day, hours = split.test.steps(480, 768), np.arange(288) / 12  # 11 September
broken = wsnlab.faults.inject(day, [wsnlab.faults.Fault(station, 132, 192, "drift", 6.0)])

fig, ax = plt.subplots()
ax.plot(hours, day.values[:, near], color=COLOURS["normal"], linewidth=0.5)
ax.plot(hours, broken.network.values[:, station], color=COLOURS["drift"], label="our station")
shade(ax, hours, broken.truth[:, station], COLOURS["drift"], "it drifts")
ax.set(xlabel="hour (UTC)", ylabel="temperature (°C)")
ax.set_title("Five hours need replacing, and twelve neighbours offer twelve different answers")
ax.legend(loc="upper left")
show(fig, "A day at one station, which drifts upwards at midday, among twelve grey neighbours.")

# %% [markdown]
# ## First, a straight line
#
# The neighbour median treats all neighbours alike. Better to learn how much each one counts:
#
# $$
# \hat{x}_{i,t} = b + \sum_{j \in N(i)} w_j\, x_{j,t},
# $$
#
# with a weight $w_j$ for each neighbour $j$ and a bias $b$, which statisticians call the intercept.
# **Least squares** picks those that make the sum of squared errors smallest. It has a weakness,
# though. Take two neighbours that agree almost exactly, over three steps, with each series' mean
# already subtracted.

# %%
two = np.array([[-1.0, -1.0], [0.0, 0.01], [1.0, 0.99]])  # step x neighbour
own = np.array([-1.0, 0.1, 0.9])
for penalty in [0, 0.1]:
    weights = np.linalg.solve(two.T @ two + penalty * np.eye(2), two.T @ own)
    print(f"penalty {penalty}: weights {weights.round(2)}")

# %% [markdown]
# With no penalty the fit is perfect: −9 times one neighbour plus 10 times the other. It is also
# absurd. If the second neighbour is ever off by 0.1 °C, our estimate is off by a whole degree.
#
# **Ridge regression** adds $\lambda \sum_j w_j^2$ to the sum of squared errors, so that large
# weights have a price, set by the penalty $\lambda$. This is called **regularisation**. The two
# neighbours then get about a half each.
#
# Put the inputs in the columns of a matrix $X$, and the **targets**, the values that we want to
# estimate, in $y$. Write $X^\top$ for the transpose, `X.T`, and $I$ for the identity matrix,
# `np.eye`. The best weights then solve these equations, as the cell above did:
#
# $$
# (X^\top X + \lambda I)\, w = X^\top y.
# $$
#
# The package's version subtracts the means itself, and works out the intercept from them.

# %%
show_source(fit_ridge)

# %% [markdown]
# We score an estimate by its **RMSE**, the root of its mean squared error, in °C.

# %%
earlier, later = (part.readings.dropna().to_numpy() for part in (split.train, split.test))
weights, intercept = fit_ridge(earlier[:, near], earlier[:, station], penalty=100)
linear_error = wsnlab.metrics.rmse(later[:, station], later[:, near] @ weights + intercept)
print(
    f"copying the nearest neighbour: {wsnlab.metrics.rmse(later[:, station], later[:, near[0]]):.2f} °C"
)
print(f"ridge on twelve neighbours:    {linear_error:.2f} °C")

# %% [markdown]
# ## Gaussian units
#
# Not every relation is a straight line. Temperature against the hour of the day, for one, rises and
# falls again. An RBF network builds such a curve out of bumps.
#
# One **Gaussian unit** answers 1 when the input is at its **centre**, and less the further away the
# input is. How fast it fades is set by its **width** (not lesson 01's width at half height, but the
# same idea). At a distance of one width it answers $e^{-1/2} \approx 0.61$, at two widths 0.14, and
# at three next to nothing. Take two units of width 1, centred at 0 and 2, and the input 0.

# %%
answers = np.exp(-((0 - np.array([0, 2])) ** 2) / 2)
print("the units answer", answers.round(2))
print(f"with weights 3 and -1, and a bias of 10: {answers @ [3, -1] + 10:.2f}")

# %% [markdown]
# That is the whole network: $10 + 3 \times 1 - 1 \times 0.14$. In general, for a vector of inputs
# $u$,
#
# $$
# \hat{y}(u) = b + \sum_{k=1}^{K} w_k \exp\left(-\frac{\lVert u - c_k \rVert^2}{2\sigma^2}\right),
# $$
#
# where $K$ is the number of units, $c_k$ and $w_k$ are unit $k$'s centre and weight, $\sigma$ is
# the width, and $b$ is the bias. The answer depends only on the distance from the centre, the
# *radius*, which is where the name comes from.
#
# ### Exercise 1: the network's output
#
# `point` is one vector of inputs, and `centres` has a row for each unit.


# %%
def rbf_output(point, centres, width, weights, bias):
    """The bias plus the weighted sum of the Gaussian units' answers: one number."""
    ...


lesson.check(rbf_output)

# %% [markdown]
# Once the centres and the width are fixed, the units' answers are just new input columns, and the
# output is linear in them. So ridge regression finds the weights, in one go and with no gradient
# descent.
#
# ### Exercise 2: the weights
#
# `answers` has a row for each training point and a column for each unit. Take the targets' mean as
# the bias, and fit what is left of the targets. Do not subtract the means of the columns of
# `answers`.


# %%
def output_weights(answers, target, penalty):
    """The ridge weights, one for each unit, for the target less its mean."""
    ...


lesson.check(output_weights)

# %% [markdown]
# ## Where to put the units
#
# A unit far from all the data never answers, so the centres should go where the data are.
# **k-means** puts them there. Start with any $K$ points as centres, and repeat two moves: give each
# point to its nearest centre, then move each centre to the mean of its points.
#
# For the points 0, 1, 8 and 9, start with centres at 0 and 1. The second centre gets 1, 8 and 9,
# and moves to 6. In the next round it loses the point 1, and the centres settle at 0.5 and 8.5.
#
# ### Exercise 3: one round of k-means
#
# `points` and `centres` have a row each for a point and a centre. You may assume that every centre
# is the nearest to at least one point.


# %%
def move_centres(points, centres):
    """The new centres: each is the mean of the points that were nearest to it."""
    ...


lesson.check(move_centres)

# %% [markdown]
# **Predict first.** Each dot below is one step, placed by what two of our neighbours read, one in
# the city and one outside it. The crosses are the centres, and dots of one shade share a centre.
# All the centres start in the cold corner. Will they stay there? Will any end up in the empty
# corners?

# %%
cloud = split.train.readings[["vlinder27", "vlinder01"]].dropna().to_numpy()[2::4]
coldest = cloud[np.argsort(cloud.sum(axis=1))]

fig, ax = plt.subplots(figsize=(6, 3.6))
ax.set(xlabel="in the city (°C)", ylabel="outside it (°C)", xlim=(12, 33), ylim=(9, 33))


@explore(
    ax,
    alt="A slanted cloud of points, with k-means centres that spread along it round by round.",
    rounds=[0, 1, 2, 3, 5, 10, 20, 40],
    units=(2, 12, 1),
)
def draw_kmeans(ax, rounds=10, units=6):
    centres = kmeans(cloud, coldest[: 5 * units : 5], rounds)
    squares = squared_distances(cloud, centres)
    ax.scatter(*cloud.T, s=6, c=squares.argmin(axis=1), alpha=0.7)
    ax.scatter(*centres.T, s=90, marker="X", color=COLOURS["red"], edgecolor="white")
    typical = np.sqrt(squares.min(axis=1).mean())
    ax.set_title(f"After round {rounds}, a point is typically {typical:.1f} °C from its centre")


# %% [markdown]
# Even from this bad start the centres spread along the cloud, and each round brings the points
# nearer to them. None goes where there are no data. From a random start, a few rounds are enough.
#
# Here is the whole fit. It scales the inputs first, so that none counts for more just because its
# numbers are larger. With the units' answers as $X$, `gram` is $X^\top X$ and `moments`
# is $X^\top y$, added up a chunk of rows at a time, and `solve_ridge` solves the equations above.

# %%
show_source(gaussian_units, RBF.fit)

# %% [markdown]
# ## How many units, and how wide?
#
# The paper finds the number of units by trial, and so shall we, on a problem that we can draw: our
# station's temperature against the hour of the day.
#
# Trials need data of their own. We fit on a few readings from the first four training days, and
# judge on the remaining training days, the **validation** data. The test days stay untouched.

# %%
series = split.train.readings["vlinder02"].dropna()
hour = (series.index.hour + series.index.minute / 60).to_numpy()[:, None]
warmth = series.to_numpy()
few, rest = slice(0, 1030, 23), slice(1030, None)

unit_counts, widths = [1, 2, 3, 5, 10, 20, 40], [0.03, 0.06, 0.12, 0.25, 0.5, 1, 2, 4]
fits = {
    (units, width): RBF(units, width, penalty=0.01).fit(hour[few], warmth[few])
    for units in unit_counts
    for width in widths
}

# %% [markdown]
# The width is measured in standard deviations of the input, so here a width of 1 is about seven
# hours.
#
# **Predict first.** Which will fit the training points best: many narrow units, or a few wide ones?
# Which will do best on the validation days?

# %%
clock = np.linspace(0, 24, 300)[:, None]
fig, ax = plt.subplots(figsize=(8, 3.4))
ax.scatter(hour[rest], warmth[rest], s=3, color=COLOURS["normal"], label="validation")
ax.scatter(hour[few], warmth[few], s=18, color=COLOURS["black"], label="training")
ax.set(xlabel="hour (UTC)", ylabel="temperature (°C)", xlim=(0, 24), ylim=(8, 34))
fig.legend(loc="outside right center")


@explore(
    ax,
    alt="A station's temperature by hour, with an RBF network's curve through the points.",
    units=unit_counts,
    width=widths,
)
def draw_fit(ax, units=40, width=0.03):
    model = fits[units, width]
    ax.plot(clock, model.predict(clock), color=COLOURS["blue"], linewidth=2)
    seen, unseen = (
        wsnlab.metrics.rmse(warmth[rows], model.predict(hour[rows])) for rows in (few, rest)
    )
    ax.set_title(f"RMSE {seen:.2f} °C on the training points, {unseen:.2f} °C on validation")


# %% [markdown]
# Many narrow units chase every training point. Widen them to 0.5: the error on the training points
# *rises*, and the error on the validation days *falls*. The narrow ones had learnt the accidents of
# their few points, which is called **overfitting**.
#
# A few narrow ones leave most of the day uncovered, and there the curve sits at the bias. Very wide
# ones cannot bend enough. Let us see all the trials at once.

# %%
trials = pd.Series(
    {key: wsnlab.metrics.rmse(warmth[rest], fit.predict(hour[rest])) for key, fit in fits.items()}
)

fig, ax = plt.subplots(figsize=(8, 3))
for units in [3, 5, 40]:
    ax.plot(trials[units], marker="o", label=f"{units} units")
ax.set(xlabel="width (standard deviations)", ylabel="validation RMSE (°C)", xscale="log")
ax.set_xticks(widths, widths)
ax.minorticks_off()
ax.set_title("Get the width right, and a handful of units is enough")
ax.legend()
show(fig, "Validation error against width for three numbers of units: lowest at middle widths.")

# %% [markdown]
# Five units at the right width do as well as forty. The error that is left is no fault of theirs:
# some days are warmer than others, and the hour cannot know that. The neighbours can, so from here
# on they are the inputs.
#
# ## An ensemble on shards
#
# The paper splits the training rows into **shards**, trains one network on each at the same time,
# and combines their outputs with a weight each. Such a team of models is an **ensemble**. How the
# weights are set is left open. We hold some rows back, measure each member's mean squared error
# $e_m$ on them, and trust it in inverse proportion:
#
# $$
# \hat{y} = \sum_m a_m\, \hat{y}_m, \qquad a_m = \frac{1 / e_m}{\sum_l 1 / e_l}.
# $$
#
# Here $\hat{y}_m$ is member $m$'s output and $a_m$ its weight. Errors of 1 and 3 give weights of
# 0.75 and 0.25.
#
# ### Exercise 4: combine the members
#
# `outputs` has a row for each member and a column for each point. `errors` holds each member's mean
# squared error.


# %%
def combine(outputs, errors):
    """The ensemble's output for each point."""
    ...


lesson.check(combine)

# %%
show_source(RBFEnsemble.fit)

# %% [markdown]
# `delayed` wraps a call without making it, and `Parallel`, from the joblib library, makes all the
# calls. The code does not say *where* they run. We choose that from outside: here, first one after
# another, and then on two threads, which the computer can run side by side. The inputs are now our
# twelve neighbours' readings.

# %%
member = RBF(units=20, width=4, penalty=0.001)
runs = {"one network": (member, 1), "4 shards": (RBFEnsemble(member), 1)}
runs["4 shards, 2 threads"] = (RBFEnsemble(member), 2)
timings = {}
for name, (model, workers) in runs.items():
    start = time.perf_counter()
    with parallel_config(backend="threading", n_jobs=workers):
        model.fit(earlier[:, near], earlier[:, station])
    spent = 1000 * (time.perf_counter() - start)
    timings[name] = wsnlab.metrics.rmse(later[:, station], model.predict(later[:, near])), spent
print("the members' weights:", model.weights_.round(2))
pd.DataFrame(timings, ["RMSE (°C)", "training (ms)"]).T

# %% [markdown]
# The answer is the same wherever the shards run. The weights are close to equal, since the shards
# are alike. And nothing has been gained: one network trains in milliseconds, less than it costs to
# hand the work out. Compare the errors with the straight line's, too: ridge regression did better.
#
# Shards pay when the rows are too many for one machine, or already live on several. With the
# optional Dask library, the same code runs on a cluster:
#
# ```python
# from dask.distributed import Client
#
# with Client(scheduler_address), parallel_config(backend="dask"):
#     model = RBFEnsemble(member).fit(earlier[:, near], earlier[:, station])
# ```
#
# ## Judging a correction
#
# The paper judges by the **relative error** between the corrected value $Z_f$ and the original
# value $Z$, which is faulty or, in the paper's word, *abnormal*:
#
# $$
# \delta = \frac{|Z_f - Z|}{|Z|}.
# $$
#
# Try it on a sensor that reads 4 °C too high.

# %%
cases = pd.DataFrame(
    [[20, 24, 20], [20, 24, 24], [-3.9, 0.1, -3.9], [293.15, 297.15, 293.15]],
    ["a perfect correction", "doing nothing", "perfect, in a frost", "perfect, in kelvin"],
    ["truth", "reported", "corrected"],
)
cases["relative error"] = ((cases["corrected"] - cases["reported"]) / cases["reported"]).abs()
cases

# %% [markdown]
# Doing nothing gets the best score, because $\delta$ measures how far we *moved* a reading and not
# how close we came. Putting the truth in place of $Z$ would mend that, but not the other two rows.
# The same perfect correction scores hundreds of times worse near 0 °C, and better in kelvin, since
# the zero of a temperature scale is a mere convention.
#
# We injected the faults, so we know the truth. We use the RMSE against it, and **correction
# accuracy**: the share of faulty readings that end up within 1 °C of it.
#
# ## The whole chain
#
# Now we join the three lessons: detect, then correct. The detector is lesson 02's prototypical
# network, retrained to classify the reading in the *middle* of a window. It flags a reading when
# "normal" is improbable enough, by a threshold chosen for the best F1 on the training days. Flagged
# readings are blanked, so that they cannot mislead their neighbours, and then estimated.

# %%
show_source(correct)

# %% [markdown]
# We compare six correctors.
#
# | Corrector | Its estimate |
# | --- | --- |
# | interpolation | a straight line in time, across the blanked segment |
# | neighbour median | lesson 00's, with the number of neighbours that does best in training |
# | linear | ridge regression on whichever of the twelve neighbours are left |
# | paper RBF | an ensemble from the neighbours' readings to the sensor's: **the paper's model** |
# | residual RBF | linear, plus an ensemble that learns what linear leaves over |
# | anchored linear | linear, shifted to meet the sensor's own readings at both ends of the segment |
#
# The residual RBF sees only differences: how the neighbours are spread, and how they have changed
# in the last hour. We also trust it only as far as it has earned: if, on validation steps, only
# half of each adjustment that it proposed was needed, we halve its adjustments from then on.

# %%
show_source(ResidualRBF.inputs_and_base)

# %%
correctors = fit_correctors(split, share=0.1, seed=0)
reported = broken.network.values
flagged = PrototypeDetector(split, seed=0).fit(share=0.1).predict(reported)

fig, ax = plt.subplots(figsize=(8, 3.6))
ax.plot(hours, reported[:, station], color=COLOURS["drift"], label="reported")
for name, colour in [("anchored linear", "orange"), ("residual RBF", "blue")]:
    repaired = correct(reported, flagged, correctors[name])
    ax.plot(hours, repaired[:, station], color=COLOURS[colour], label=name)
ax.plot(hours, day.values[:, station], color=COLOURS["black"], linestyle=":", label="the truth")
shade(ax, hours, flagged[:, station], COLOURS["sky"], "flagged")
ax.set(xlabel="hour (UTC)", ylabel="temperature (°C)", xlim=(9, 18), ylim=(18, 30))
ax.set_title("The anchored estimate clings to any faulty reading that escapes the detector")
ax.legend(loc="upper left")
show(fig, "The opening drift, the segment that is flagged, and two corrections beside the truth.")

# %% [markdown]
# No corrector can mend a reading that was never flagged: late in the drift, outside the shading,
# both corrections return to the reported value. Worse, the anchored estimate takes such a reading
# for the truth, and spreads its error over the whole segment.
#
# So we score each corrector twice.
#
# - `rmse` is over the faulty readings, with **perfect flags**: we tell the corrector exactly which
#   readings are faulty. It tests the corrector alone.
# - `accuracy`, the correction accuracy, is for the **whole chain**, with the detector's own flags.
#   So are `harm`, the share of healthy readings pushed more than 1 °C off, and `seconds`, the time
#   to detect and correct a week of data, which is the paper's "delay".
#
# Like the paper, we make first 10% and then 60% of the readings abnormal.

# %%
scores = {f"{share:.0%} abnormal": correction(vlinder, share, seed=0) for share in (0.1, 0.6)}
pd.concat(scores, axis="columns")

# %%
fig, axes = plt.subplots(1, 2, figsize=(8, 3.6), sharey=True)
labels = {"rmse": "RMSE with perfect flags (°C)", "accuracy": "accuracy of the whole chain"}
for ax, (column, label) in zip(axes, labels.items(), strict=True):
    bars = pd.DataFrame({share: table[column] for share, table in scores.items()})
    bars.plot.barh(ax=ax, legend=False, width=0.8, xlabel=label, ylabel="corrector")
axes[0].invert_yaxis()
axes[0].legend(loc="lower right")
fig.suptitle("The best corrector with perfect flags is not the best behind a detector")
show(fig, "Bars of RMSE and of accuracy for each corrector, at 10% and 60% abnormal readings.")

# %% [markdown]
# That was one seed. These are the stored results of five, as the mean ± the standard deviation.

# %%
pd.concat({f"{n}% abnormal": score_summary(f"correction_{n}") for n in (10, 60)})

# %% [markdown]
# **At 10%,** the paper's RBF beats the neighbour median, but plain ridge regression beats it in
# turn. The residual RBF is ahead of linear by a hair, less than the spread between seeds. Nearly
# all that the neighbours know about a station is linear.
#
# With perfect flags, even interpolation beats every method that uses only the neighbours, and
# anchored linear is far ahead: a station's own last reading says much about its next few hours.
# Behind a real detector both fall back, for the reason that we saw in the drift. We took the flags
# as they came; how much a warier corrector can win back is this lesson's open task.
#
# **At 60%** most of the neighbours are faulty too. The methods that rely on them lose their lead
# over interpolation, and about one healthy reading in ten is made wrong. Note also the first row:
# over a third of the "faulty" readings were within 1 °C to begin with, so an accuracy of 0.6 is
# less than it sounds.
#
# The delay is much the same for every corrector, since most of it is the detector's.
#
# ## Where it breaks
#
# Far from all its centres, every unit answers 0, and an RBF network returns its bias. Our networks
# were trained in a warm September week.
#
# **Predict first.** Shift the whole network's readings towards winter. What will the paper's RBF
# estimate for our station? And the residual RBF?

# %%
fig, ax = plt.subplots(figsize=(8, 3.4))
ax.axhspan(earlier.min(), earlier.max(), color=COLOURS["normal"], alpha=0.15, linewidth=0)
ax.text(0.3, earlier.max() - 3, "range of the training readings")
ax.set(xlabel="hour (UTC)", ylabel="temperature (°C)", xlim=(0, 24), ylim=(-20, 46))


@explore(
    ax,
    alt="A day shifted to winter. The residual RBF follows the truth; the paper's RBF does not.",
    shift=(-30, 20, 5),
)
def draw_season(ax, shift=-25):
    values, errors = day.values + shift, []
    for name, colour in [("paper RBF", "red"), ("residual RBF", "blue")]:
        estimate = correctors[name](values)[:, station]
        ax.plot(hours, estimate, color=COLOURS[colour], label=name)
        errors.append(f"{name} {wsnlab.metrics.rmse(values[:, station], estimate):.1f} °C")
    ax.plot(hours, values[:, station], color=COLOURS["black"], linestyle=":", label="the truth")
    ax.legend(loc="upper center", ncols=3)
    ax.set_title(f"RMSE after a shift of {shift} °C: {', '.join(errors)}")


# %% [markdown]
# With no shift, the two are close. As the day leaves the grey band, the paper's RBF is pulled back
# towards September, and gives no warning. The residual RBF stays close, because its linear part
# carries the level and its own inputs are differences. Should those ever be unfamiliar too, it
# falls back to the linear estimate. **Let a model fall back to something sensible.**
#
# ## The paper and our measurements
#
# | The paper says | We measure | Why they may differ |
# | --- | --- | --- |
# | At 10% abnormal, correction accuracy rises by 20.02%. | Its RBF is a few points above the neighbour median, and below ridge regression. | Its "existing algorithm" is not named, nor is its accuracy defined. Any gain depends on the rival. |
# | At 60% abnormal, it rises by 24.87%. | Its RBF is within a few points of interpolation, the median and ridge. | Its data are simulated. In ours, faulty neighbours leave little to go on. |
# | Delay falls by 1.33 s and 1.48 s. | The RBF is slightly slower than the simple correctors. | Seconds depend on the machine, the code and the amount of data. |
# | Relative error shows how good a correction is. | It is lowest for doing nothing. | It compares with the abnormal value, not the truth. |
#
# We cannot refute figures that were measured on other data, against an unknown rival. We can say
# that on this real network the method works, and that something simpler works better.
#
# **Ours, not the paper's:** the RBF's inputs, the centres by k-means, the ensemble's weights, the
# detector's view, correction accuracy and harm, and all the other correctors.
#
# ## Summary
#
# - Ridge regression is least squares with a price on large weights. Try it first.
# - An RBF network is ridge regression on Gaussian bumps, placed by k-means. Choose their number and
#   width on validation data, and do not trust it outside its training range.
# - Score a correction against the truth, count the harm done to healthy readings, and test it
#   behind the detector that it will really have.
#
# ## Open task: repair behind a sloppy detector
#
# This task has no published solution. `history` holds healthy readings of your own simulated
# network, and `values` the days after them, with 10% of the readings faulty. `flagged` is a
# detector's verdict on `values`: it notices each fault a few steps late, and drops it a few steps
# early. `neighbours` holds twelve column numbers for each sensor. Return the repaired `values`.
#
# The baseline replaces the flagged readings by the linear estimate. The error is the RMSE over
# *all* readings of a network that you have not seen, so harm counts too. Matching the baseline's
# error earns half marks, and halving it earns full marks. Which readings can you trust?

# %%
STUDENT = "your id"
case = lesson.task.example(STUDENT)  # to practise on: case.inputs and case.truth


def repair(history, values, flagged, neighbours):
    """An array like `values`, as close to the true readings as you can make it."""
    ...


lesson.check(repair, STUDENT)

# %% [markdown]
# ## References
#
# - Yan Min, Ruan Xiuqin, Zhao Yang and Zheng Hongtao, 基于小样本学习的物联网异常状态修正算法
#   (correcting abnormal states in the Internet of Things by few-shot learning), *Computer
#   Simulation*, 2022, no. 8. Sections 2.4 and 3 are this lesson's.
# - J. Moody and C. Darken, "Fast learning in networks of locally-tuned processing units", *Neural
#   Computation* 1(2), 1989: Gaussian units placed by k-means.
