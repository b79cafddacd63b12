# %% [markdown]
# # 01 · Cross-correlation
#
# On the afternoon of 5 September 2022, a station in Brussels lost five degrees within half an hour.
# Seen alone, that looks like a fault. But later a station in Mechelen, to the north, did the same,
# and later still one in Antwerp. Three thermometers do not break in order of latitude. A **front**,
# the edge of a mass of cold air, was passing over them.
#
# What convinced you was not the stations' values but their *shapes*: the same shape, a little
# later. This lesson turns that judgement into a curve, and the curve into three numbers. They are
# the first step of a paper by Yan and others (2022), which we follow until lesson 03.
#
# **You will be able to** compute a normalised cross-correlation, read a delay from it, predict what
# each fault does to it, and say which faults it cannot see.
#
# **You need** [lesson 00](00_sensor_networks_and_faults.ipynb). **It takes** about 90 minutes, and
# runs offline on the real Vlinder network, with injected faults.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns

import wsnlab
from wsnlab.course import (
    COLOURS,
    explore,
    score_summary,
    share_table,
    show,
    show_source,
    start_lesson,
)
from wsnlab.lessons.cross_correlation import (
    CLASSES,
    correlation_detection,
    curve_axes,
    draw_windows,
    feature_view,
    mark_features,
    split_by_time,
)
from wsnlab.methods.correlation import (
    FEATURES,
    cross_correlation,
    curve_features,
    normalise,
    windowed_correlation,
)

lesson = start_lesson("01")

# %%
vlinder = wsnlab.load("vlinder")
healthy = vlinder.without_faults()
towns = {"vlinder19": "Brussels", "vlinder07": "Mechelen", "vlinder13": "Antwerp"}
storm = healthy.readings.iloc[1320:1384][list(towns)].rename(columns=towns)

fig, ax = plt.subplots()
ax.plot(storm, label=list(storm))
ax.set(xlabel="time (UTC)", ylabel="temperature (°C)")
ax.set_title("One sharp fall reaches three towns, one after another")
ax.legend()
show(fig, "Three temperatures on one afternoon. Each drops sharply, Brussels first, Antwerp last.")

# %% [markdown]
# ## Two windows, by hand
#
# A **window** is a short segment of one sensor's readings. Here are two, of four steps each. Both
# have one bump. The bump in `x` comes a step later and is half as tall, and `x` is colder
# throughout.

# %%
y = np.array([20.0, 24.0, 20.0, 20.0])
x = np.array([15.0, 15.0, 17.0, 15.0])

# %% [markdown]
# We want to compare shapes and nothing else. Subtracting each window's mean removes its level.
# Dividing by its **length** removes its size. We mean its length as a vector, the square root of
# its sum of squares, and not its number of steps. A window treated like this is **normalised**.
#
# For `y` the mean is 21, which leaves $(-1, 3, -1, -1)$, of length $\sqrt{12}$. Try `x` on paper:
# you should get $(-1, -1, 3, -1)/\sqrt{12}$. Only the position of the bump still differs.
#
# ### Exercise 1: normalise windows
#
# `windows` has a row for each window, and no missing readings. A constant window has length 0 once
# its mean is gone, and we cannot divide by that: return zeros for it.


# %%
def unit_windows(windows):
    """Each row with mean 0 and length 1, or all zeros if it is constant."""
    ...


lesson.check(unit_windows)

# %% [markdown]
# Now multiply the two normalised windows, step by step, and add up the products. A step at which
# both are above their mean, or both below, adds to the sum. A step at which they disagree takes
# from it.

# %%
x_unit, y_unit = np.array([-1, -1, 3, -1]) / np.sqrt(12), np.array([-1, 3, -1, -1]) / np.sqrt(12)
print(f"as they stand:      {np.sum(x_unit * y_unit):.2f}")
print(f"y moved 1 step on:  {np.sum(x_unit[1:] * y_unit[:-1]):.2f}")

# %% [markdown]
# As they stand, the sum is $(1 - 3 - 3 + 1)/12$. This is the ordinary correlation coefficient, and
# it says that the two are not alike at all. Move `y` one step later, so that the bumps meet, and
# the sum becomes $(1 + 9 + 1)/12$. It stops short of 1 only because one step of each window now has
# no partner.
#
# ## The curve
#
# The size of that move is the **lag**, $\tau$. Trying every lag gives the **normalised
# cross-correlation** of sensors $i$ and $j$:
#
# $$
# C_{ij}(\tau) = \sum_t \tilde{x}_{i,t}\, \tilde{x}_{j,t-\tau},
# \qquad
# \tilde{x}_{i,t} = \frac{x_{i,t} - \bar{x}_i}{\sqrt{\sum_s (x_{i,s} - \bar{x}_i)^2}}.
# $$
#
# Here $x_{i,t}$ is sensor $i$'s reading at step $t$ of the window, $\bar{x}_i$ is the window's
# mean, and $\tilde{x}_{i,t}$ is the normalised reading. The first sum runs over the steps at which
# both factors exist. $C$ always lies between −1 and 1, and **a peak at a positive lag means that
# $i$ does later what $j$ did first**.
#
# ### Exercise 2: one lag
#
# `x` and `y` are already normalised and equally long. The lag may be positive, zero or negative; if
# you use slices, beware that `y[:-0]` is empty.


# %%
def at_lag(x, y, lag):
    """The sum of x[t] * y[t - lag] over the steps t at which both exist."""
    ...


lesson.check(at_lag)

# %% [markdown]
# The package's version takes whole stacks of windows, and lets a missing reading (a "gap", in the
# code) count as the window's mean, so that it adds nothing to any sum. It also uses a shortcut, the
# fast Fourier transform (`fft`), which delivers the sums for all lags at once. You need not know
# how; they are the same sums.

# %%
show_source(normalise, cross_correlation)

# %%
pd.Series(cross_correlation(x, y, max_lag=2), pd.RangeIndex(-2, 3, name="lag"))

# %% [markdown]
# Lags 0 and 1 match our sums, and the peak at +1 says that `x` does a step later what `y` did
# first.
#
# Now for the front. We correlate the changes from step to step, in which a sharp fall is a single
# dip; we shall see shortly why that matters.
#
# **Predict first.** Look at the opening figure. By how many five-minute steps must Brussels be
# moved to meet Antwerp? Is that lag positive or negative?

# %%
changes = storm.diff().dropna()
antwerp, brussels = changes["Antwerp"].to_numpy(), changes["Brussels"].to_numpy()
front_curve = cross_correlation(antwerp, brussels, max_lag=32)
lags = np.arange(-32, 33)

fig, (left, right) = plt.subplots(1, 2)
left.plot(normalise(antwerp), color=COLOURS["green"], label="Antwerp")
left.set(xlabel="step", ylabel="normalised change", xlim=(0, 62), ylim=(-0.8, 0.3))
curve_axes(right, lowest=-0.5).plot(lags, front_curve, color=COLOURS["black"])


@explore(
    [left, right],
    alt="Left: two stations' changes, one of them shifted. Right: the correlation at each lag.",
    lag=(-32, 32, 1),
)
def draw_lag(left, right, lag=6):
    left.plot(np.arange(63) + lag, normalise(brussels), color=COLOURS["blue"], label="Brussels")
    left.legend(loc="lower right")
    left.set_title(f"Brussels, moved by {5 * lag:+} minutes")
    right.plot(lag, front_curve[32 + lag], "o", color=COLOURS["blue"])
    right.set_title(f"The products add up to {front_curve[32 + lag]:.2f}")


# %% [markdown]
# The curve peaks where the two dips lie on top of each other, at a lag of about an hour and a half.
# Antwerp is 40 km north of Brussels, so two thermometers have just told us how fast the cold air
# moved north.
#
# ## Three numbers for a curve
#
# The paper correlates each sensor's *readings* with those of its nearest neighbour, and sums up the
# curve in "three geometric features". A **feature** is one number that describes something larger.
# Our copy of the paper does not say which three it uses, so the choice is ours.
#
# | Feature | What it is | The question it answers |
# | --- | --- | --- |
# | peak height | the curve's highest value | How alike are the two, at best? |
# | peak lag | the lag of that value | Which comes first, and by how much? |
# | width | the number of lags around the peak that reach half its height | How slow is the shape that they share? |
#
# Here they are for a healthy station in Ghent, on an ordinary day. From now on a window is 64 steps
# long, a little over five hours.

# %%
noon = healthy.readings.iloc[3000:3064]
ours, neighbour = noon["vlinder02"].to_numpy(), noon["vlinder27"].to_numpy()
healthy_curve = cross_correlation(ours, neighbour, max_lag=32)

fig, (left, right) = plt.subplots(1, 2)
left.plot(ours, color=COLOURS["blue"], label="our station")
left.plot(neighbour, color=COLOURS["normal"], label="its nearest neighbour")
left.set(xlabel="step", ylabel="temperature (°C)", title="Two healthy stations share their shape")
left.legend()
mark_features(curve_axes(right), healthy_curve, COLOURS["blue"])
right.set_title("so their curve has a tall peak near lag 0")
show(fig, "Two similar windows, and their correlation curve with its peak and its width marked.")

# %% [markdown]
# ### Exercise 3: the width
#
# Start at the highest value and walk outwards in both directions for as long as the curve is at
# least half that high. Count the values that you cover, the peak included. A second hump further
# out does not count. For `[0.5, 0.1, 0.4, 0.8, 0.6, 0.2]` the answer is 3.


# %%
def width_at_half_height(curve):
    """The length of the unbroken run around the peak that reaches half the peak's height."""
    ...


lesson.check(width_at_half_height)

# %% [markdown]
# The package finds the nearest low value on each side of the peak, for many curves at once.

# %%
show_source(curve_features)

# %% [markdown]
# ## What faults do to the curve
#
# **Predict first.** A fault starts partway through our station's window and lasts to its end. Which
# kinds will lower the peak most? Can a fault *raise* it? And what will an offset do if it starts at
# step 0?

# %%
fig, (left, right) = plt.subplots(1, 2)
left.plot(neighbour, color=COLOURS["normal"])
left.set(xlabel="step", ylabel="temperature (°C)", ylim=(12, 32))
curve_axes(right).plot(lags, healthy_curve, color=COLOURS["normal"])


@explore(
    [left, right],
    alt="Left: a window with a fault beside its neighbour. Right: its curve and the healthy one.",
    kind=list(wsnlab.faults.KINDS),
    size=(-6.0, 6.0, 0.5),
    onset=(0, 60, 4),
)
def draw_fault(left, right, kind="offset", size=-3.0, onset=24):
    reported = ours.copy()
    span = slice(onset, onset + 1 if kind == "spike" else None)
    reported[span] = wsnlab.faults.distort(ours[span], kind, size, np.random.default_rng(0))
    curve = cross_correlation(reported, neighbour, max_lag=32)
    left.plot(reported, color=COLOURS[kind])
    left.set_title(f"{kind.capitalize()} from step {onset} (grey: the neighbour)")
    mark_features(right, curve, COLOURS[kind])
    right.set_title(f"The peak goes from {healthy_curve.max():.2f} to {curve.max():.2f}")


# %% [markdown]
# Spikes and noise add movement that the neighbour lacks, which lowers the peak. An offset or a
# drift bends the window's shape, and what that does depends on the weather. Against the trend it
# can wreck the curve. *With* the trend it may even raise the peak: try 1 °C from step 12. And an
# offset from step 0 changes nothing whatever; we shall come back to that.
#
# One window can mislead, so let us look at many. We sort windows into six **classes**: the five
# kinds of fault that lesson 00 injected, and **normal** for a healthy window. We draw 300 of each
# from the training days, each at a random station and time. Faults are 2 to 6 °C in size and start
# between steps 8 and 31.

# %%
split = split_by_time(vlinder)  # blanks the known faults, splits by time and finds the neighbours
features = feature_view(draw_windows(split, split.train, count=300))
table = pd.DataFrame(np.concatenate(features), columns=FEATURES)
table["class"] = np.repeat(CLASSES, 300)

fig, axes = plt.subplots(1, 3, sharey=True)
for ax, name in zip(axes, FEATURES, strict=True):
    sns.boxplot(table, x=name, y="class", hue="class", palette=COLOURS, fliersize=1, ax=ax)
axes[1].set_xlabel("peak lag (steps)")
axes[2].set_xlabel("width (steps)")
fig.suptitle("Faults lower the peak on the whole, but every class overlaps every other")
show(fig, "Box plots of the three features for six classes of window. The boxes overlap widely.")

# %% [markdown]
# Each box holds the middle half of its class, with a line at the median, and the dots are outliers.
# Most healthy windows have a tall peak at lag 0; where a whole middle half has that lag, its box
# shrinks to a line. Faults pull the peak down and sometimes throw it sideways, while the width
# hardly responds. No feature gives any kind a range of its own.
#
# ## What a front does to it
#
# A front is an event, so we would like it to look unlike any fault. Below, one is injected in both
# stations: it cools the neighbour first and our station some steps later.
#
# **Predict first.** Will the peak lag equal the delay? Will it matter whether we correlate the
# readings or their changes?

# %%
fig, (left, right) = plt.subplots(1, 2)
left.set(xlabel="step", ylabel="temperature (°C)", ylim=(10, 27))
curve_axes(right)


@explore(
    [left, right],
    alt="Left: a fall reaches one station after the other. Right: the curve and the true delay.",
    delay=(0, 16, 1),
    cooling=(1.0, 8.0, 1.0),
    correlate=["readings", "changes"],
)
def draw_front(left, right, delay=10, cooling=6.0, correlate="readings"):
    def fall(start):
        return cooling * np.clip((np.arange(64) - start) / 4, 0, 1)

    pair = np.array([ours - fall(20 + delay), neighbour - fall(20)])
    left.plot(pair[1], color=COLOURS["normal"])
    left.plot(pair[0], color=COLOURS["event"])
    left.set_title(f"The front reaches us {delay} steps late")
    curve = cross_correlation(*(np.diff(pair) if correlate == "changes" else pair), max_lag=32)
    right.axvline(delay, ymin=0.12, color=COLOURS["black"], linestyle=":")
    mark_features(right, curve, COLOURS["event"])
    right.set_title(f"With {correlate}, the peak is at lag {lags[curve.argmax()]}")


# %% [markdown]
# A strong front leaves a clear peak but moves it sideways, towards the true delay (the dotted
# line). With readings the peak is broad and falls short of it; at the longest delay it even slips
# back to 0. There are two reasons. The slow weather that both stations share has no delay. And each
# extra step of lag leaves one product fewer in the sum, which favours the lags near 0.
#
# Changes have little slow shape left in them, so their peak is narrow and lands on the delay,
# provided that the front stands out from the ordinary jitter.
#
# ### Exercise 4: time a front
#
# Put the pieces together. You may call `cross_correlation`. Readings are five minutes apart.


# %%
def delay_in_minutes(x, y, max_lag):
    """How long after `y` the readings `x` change, by the peak lag of their changes."""
    ...


lesson.check(delay_in_minutes)

# %% [markdown]
# ## Does it find faults?
#
# Now a fair trial. Five detectors each get a window from a sensor and one from its nearest
# neighbour. Each has its threshold set on the training days, so that it flags 5% of healthy windows
# there. All are then scored on the test days.
#
# - **Peak height** flags a low peak, and **peak height of changes** does so for the changes.
# - **Three features** gives all three to a **random forest**: many decision trees, each a chain of
#   yes-or-no questions learnt from labelled windows, which vote. It needs little tuning, so it
#   shows how much the features have to offer.
# - **Largest gap** is the simplest rule that could work: the largest gap, or difference, between
#   the two sensors' readings.
# - **Largest jump in the gap** is the most that this gap changes in one step.
#
# The test has three more classes: a gain; an **event**, in which the whole region warms or cools;
# and an **old offset**, which began before the window did. A good detector flags few of the normal
# windows and events, and most of the rest.

# %%
flagged = correlation_detection(vlinder, seed=0)

fig, ax = plt.subplots(figsize=(8, 3.2))
share_table(ax, flagged.rename(columns={"old offset": "old\noffset"}))
ax.set(xlabel="share flagged, by class (for normal and event: false alarms)", ylabel="detector")
fig.suptitle("Correlation misses most faults; a one-line rule finds the sudden ones")
show(fig, "A table of the share of windows that five detectors flag, for each class of window.")

# %% [markdown]
# That was one seed, and another would draw other windows. To show how much that matters, the course
# stores the results of five seeds. Here they are, as the mean ± the standard deviation.

# %%
score_summary("correlation_detection")

# %% [markdown]
# The three features do carry information: they flag faulty windows several times as often as
# healthy ones, and they leave events alone, since a shape that both stations share only raises the
# peak. But they miss most faults, and three features do no better than the peak height alone.
#
# The jump rule catches nearly every spike, offset, gain and burst of noise. On the other hand it is
# blind to drifts and stuck values, which begin gently, and there the correlation does better. No
# detector here is good at everything.
#
# ## Where it breaks
#
# ### Level and size are gone
#
# We removed each window's level and size on purpose. An offset *is* a change of level, and a gain a
# change of size. Once either has lasted longer than a window, it leaves no trace.

# %%
reports = {
    "normal": ours,
    "offset": ours + 5,
    "gain": ours * 1.5,
    "stuck": np.full(64, ours[0]),
}
fig, (left, right) = plt.subplots(1, 2)
curve_axes(right)
for (kind, reported), thickness in zip(reports.items(), [7, 4, 1.5, 1.5], strict=True):
    left.plot(reported, color=COLOURS[kind], label=kind)
    right.plot(lags, cross_correlation(reported, neighbour, 32), color=COLOURS[kind], lw=thickness)
left.set(xlabel="step", ylabel="temperature (°C)", title="A large offset and a large gain")
right.set_title("give exactly the healthy curve")
fig.legend(loc="outside right center")
show(fig, "Offset and gain windows lie far from the healthy one, yet the three curves coincide.")

# %% [markdown]
# This is why the correlation detectors flag an "old offset" about as often as a normal window.
#
# A sensor that is stuck for the whole window has the opposite problem. Its length is 0, so its
# correlation is 0/0, undefined. Many libraries return NaN, and since `NaN < threshold` is false,
# the most broken sensor of all would pass as healthy. We define its curve to be 0.
#
# ### The sun makes everything correlate
#
# A tall peak feels like strong evidence that two sensors watch the same air. It is not.

# %%
days = healthy.readings.iloc[700:1800]
pairs = np.triu_indices(days.shape[1], k=1)  # each pair of stations once
apart = wsnlab.graph.distances(healthy.positions)[pairs]

fig, ax = plt.subplots()
ax.scatter(apart, days.corr().to_numpy()[pairs], s=8, label="readings")
ax.scatter(apart, days.diff().corr().to_numpy()[pairs], s=8, label="changes")
ax.set(xlabel="distance between the stations (km)", ylabel="correlation at lag 0", ylim=(0, 1.02))
ax.set_title("Readings correlate at any distance; changes do so strongly only nearby")
ax.legend(loc="center right")
show(fig, "Correlation against distance: high throughout for readings, soon low for changes.")

# %% [markdown]
# Over several days, stations at opposite ends of Flanders correlate well, because the same sun
# rises over both. The reverse happens on a still night. There is then no shared shape, and
# normalising blows each sensor's own jitter up to full size, so a healthy pair gets a lower peak.
#
# ### A pair cannot say who is to blame
#
# Finally, slide a window along the raw network, with its real faults left in. Each station is
# paired with its nearest neighbour.

# %%
partners = wsnlab.graph.nearest_neighbours(vlinder, k=1)[:, 0]
curves = windowed_correlation(vlinder.values, partners, window=64, stride=16)
heights = curve_features(curves)[..., 0]  # window x station

fig, ax = plt.subplots(figsize=(8, 3.8))
image = ax.imshow(heights.T, aspect="auto", extent=(1, 16, 28.5, 0.5), vmin=0, vmax=1)
ax.set(xlabel="day of September", ylabel="station number", yticks=[1, 5, 10, 15, 20, 25, 28])
ax.set_title("The freezes show, and so does station 5, but its healthy partners look just as bad")
fig.colorbar(image, label="peak height")
show(fig, "Peak height by station and day: dark columns at the freezes, and three dark rows.")
print("paired with vlinder05:", *vlinder.readings.columns[partners == 4])

# %% [markdown]
# The dark columns are the network-wide freezes, which the neighbour median of lesson 00 could not
# see. We catch them only thanks to our rule for constant windows. Station 5 is the stuck one. The
# two other dark rows are healthy, and merely have station 5 as their nearest neighbour. A curve
# describes a *pair*; it takes a third opinion to say which of the two is wrong.
#
# ## The paper and our measurements
#
# | The paper says | We measure | Why they may differ |
# | --- | --- | --- |
# | Three features of the curve reflect a sensor's abnormal state. | They find under half of our faulty windows, and no old offsets. | The paper scores only its whole chain, on simulated data. Real neighbours share much less than their slow shape. |
# | An abnormal state is a fault or a real event. | A wide event seldom raises an alarm, and a front shifts the peak. | We want to leave events alone. Anyone who wants to *find* them needs another signal. |
# | One nearest neighbour is the reference. | A healthy station is blamed for its neighbour's fault. | A pair has no majority. |
#
# **Ours, not the paper's:** which three features, the number of steps in a window, the handling of
# missing readings and constant windows, the use of changes, the data and the five detectors.
#
# ## Summary
#
# - Normalise two windows, shift one, multiply and add: that is the cross-correlation at one lag.
# - The peak's height says how alike they are, its lag which came first, and its width how slow
#   their shared shape is.
# - To time something, correlate changes. Readings are dominated by the daily cycle.
# - Normalising discards level and size, and with them any offset or gain older than the window.
#
# Whatever a feature throws away, no later step can get back. Keep that in mind in [lesson
# 02](02_prototypical_networks.ipynb), where a neural network learns from these features.
#
# ## Open task: whose clock is wrong?
#
# This task has no published solution. In your own simulated network, two thirds of the stations
# have clocks that are off by up to six steps. `values` is time by sensor, and `neighbours` holds
# eight column numbers for each sensor, the nearest first. Return one whole number for each sensor:
# how many steps late its readings are (negative if early, 0 if right).
#
# The baseline finds the peak lag of a sensor's changes against each neighbour's, and takes the
# median of the eight. The error is the mean distance from the true delay, on a network that you have
# not seen. Matching the baseline earns half marks, and halving its error earns full marks. What
# does a lag measure when *both* clocks are wrong?

# %%
STUDENT = "your id"
case = lesson.task.example(STUDENT)  # to practise on: case.inputs and case.truth


def clock_errors(values, neighbours):
    """For each sensor, the number of steps by which its readings are late."""
    ...


lesson.check(clock_errors, STUDENT)

# %% [markdown]
# ## References
#
# - Yan Min, Ruan Xiuqin, Zhao Yang and Zheng Hongtao, 基于小样本学习的物联网异常状态修正算法
#   (correcting abnormal states in the Internet of Things by few-shot learning), *Computer
#   Simulation*, 2022, no. 8. Section 2.1 is this lesson's.
# - `scipy.signal.correlate` computes the same sums, with the same sign of the lag.
