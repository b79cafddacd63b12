# %% [markdown]
# # 08 · Predicting hazards
#
# Six cars are driving nose to tail on a wet road, and you are in the seventh. The first one brakes
# hard. Each driver behind reacts a moment too late, and one after another they join a chain of
# collisions. By the time that you see brake lights, nothing you can do will keep you out of it.
# A warning had to come *before* anything went wrong.
#
# Lessons [06](06_pca_key_indicators.ipynb) and [07](07_apriori_rules.ipynb) found what to watch and
# which factors go with trouble. This is the last step of Zhang Hong and Lü Yuejing's paper: from
# the factors now, predict speeding, fatigue and a short gap some time ahead.
#
# **You will be able to** score a forecast with AUC, train a self-organising map, test a predictor
# against baselines on vehicles that it has never seen, and trace false alarms to their cause.
#
# **You need** lessons 06 and 07, and the [primer](torch_primer.ipynb) for the neural network.
# **It takes** about two hours. The main line runs offline on the simulated fleet; the last section
# uses the downloaded 100-Car study.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from IPython.display import display
from sklearn.metrics import roc_auc_score, roc_curve

from wsnlab.course import (
    COLOURS,
    explore,
    fetched,
    mean_scores,
    score_summary,
    shade,
    show,
    show_source,
    start_lesson,
)
from wsnlab.lessons.predicting_hazards import (
    EMERGENCY,
    METHOD_COLOURS,
    SHARES,
    by_vehicle,
    compare,
    hold_out,
    hundred_car,
    learn,
    learning_curve,
    look_ahead,
    map_grid,
    platoon,
    platoon_lines,
    road_accuracy,
    scale_aucs,
    scale_forecasts,
    simulate_fleet,
    split_by_vehicle,
    vehicle_shares,
    wind_alarms,
)
from wsnlab.methods import som
from wsnlab.methods.pca import key_indicators, principal_components
from wsnlab.methods.predictor import MapPredictor, NetworkPredictor

lesson = start_lesson("08")

# %%
fig, ax = plt.subplots(figsize=(8, 3))
platoon_lines(ax, platoon())
ax.axvline(EMERGENCY, color=COLOURS["black"], linestyle=":")
ax.text(EMERGENCY + 0.2, 200, "the first car brakes")
ax.text(34.2, 170, "you", color=COLOURS["blue"])
ax.set(xlabel="time (s)", ylabel="behind the first car (m)", xlim=(34, 55), ylim=(210, -10))
ax.set_title("Without a warning, every car hits the one ahead (crosses)")
show(fig, "Seven lines, one a car, run parallel and then close up one by one into a chain.")

# %% [markdown]
# ## From now to later
#
# To learn a forecast, we pair a record with the hazards of the same trip some time later. That time
# is the **horizon**, and it is five minutes to begin with.
#
# Two records from one trip are near copies, and a model could score well just by recognising the
# trip. So we **split by vehicle**. Like the paper, we keep 12 for the test: 3 taxis, 5 private cars
# and 4 official cars. Mining is a kind of learning too, so it sees only the other 84.

# %%
fleet = simulate_fleet(seed=0)
trained, tested = hold_out(fleet, seed=0)
split = split_by_vehicle(fleet, look_ahead(fleet, horizon=300), trained, tested)

print(f"{len(split.train.now):,} examples to train on, {len(split.test.now):,} to test on")
print("mined factors:", ", ".join(split.mined))
pd.Series(split.train.later.mean(axis=0), fleet.hazards, name="share of examples").to_frame().T

# %% [markdown]
# Two forecasts need no cleverness at all. The **majority class** always gives the commonest answer,
# "no hazard". **Persistence** says that things will stay as they are now. A method that cannot beat
# both has learned nothing of use.
#
# ## Scoring a forecast: AUC
#
# Each hazard is absent most of the time, so never warning is about 85% accurate. We met this
# flattery in [lesson 00](00_sensor_networks_and_faults.ipynb) and answered it with F1. But a
# forecast is a probability, and F1 needs a threshold. Can we score the probabilities themselves?
#
# Take five forecasts. The hazard came after two of them. Compare each of those two with each of the
# other three, and count the pairs in which it was given the higher probability.

# %%
came, did_not = [0.4, 0.2], [0.3, 0.1, 0.1]
for high in came:
    print(high, "beats", [low for low in did_not if high > low])
print(f"scikit-learn: {roc_auc_score([1, 1, 0, 0, 0], came + did_not):.3f}")

# %% [markdown]
# It wins five pairs of six, or 0.833. That share is the **AUC** of lesson 06: the chance that a
# hazardous case is ranked above a safe one, with a tie counted as half. Guessing scores 0.5 and a
# perfect ranking 1, however rare the hazard. Notice that all five probabilities are below one half.
# Accuracy could not tell this forecaster from the majority class; AUC can.
#
# The name means *area under the curve*. Lower the threshold from 1 to 0, and plot recall against
# the false alarm rate as you go. This is the **ROC curve**, and the area under it equals our share
# of pairs. You will draw some later in the lesson.
#
# ### Exercise 1: AUC from pairs
#
# `happened` is a boolean array, and `scores` holds a forecast for each of its entries. Some scores
# are equal. Do not use scikit-learn.


# %%
def pairwise_auc(happened, scores):
    """The share of (hazardous, safe) pairs in which the hazardous case scores higher."""
    ...


lesson.check(pairwise_auc)

# %% [markdown]
# ## The self-organising map
#
# The paper has two predictors. One begins by **quantising**: it replaces each input by the nearest
# of a few typical inputs, called **nodes**. To learn the nodes, show them one input $x$ at a time,
# and move the nearest one, the **winner** $w_c$, part of the way towards it:
#
# $$
# c = \operatorname*{argmin}_j \lVert x - w_j \rVert, \qquad w_c \leftarrow w_c + \eta\,(x - w_c).
# $$
#
# Here $w_j$ is node $j$, $\lVert \cdot \rVert$ is the straight-line distance, argmin picks the $j$
# for which it is least, and $\leftarrow$ means "becomes". The learning rate $\eta$ lies between 0
# and 1. Here is one step, with three nodes on a line of speeds in km/h.

# %%
speeds, x = np.array([30.0, 60.0, 100.0]), 72.0
winner = np.abs(x - speeds).argmin()
speeds[winner] += 0.25 * (x - speeds[winner])
speeds

# %% [markdown]
# The node at 60 was nearest, and covered a quarter of the 12 km/h between them.
#
# ### Exercise 2: one step of learning
#
# Do the same in any number of dimensions, with Euclidean distance. `nodes` has a row for each node,
# and `x` is as long as a row.


# %%
def pull_nearest(nodes, x, rate):
    """All the nodes, after the nearest has moved the share `rate` of the way to `x`."""
    ...


lesson.check(pull_nearest)

# %% [markdown]
# That is all that the paper states, and it is much like the k-means of
# [lesson 03](03_rbf_correction.ipynb). Kohonen's **self-organising map** (SOM) adds one idea. The
# nodes have fixed places on a grid, and the winner drags its grid neighbours along, so that nodes
# close on the grid come to stand for similar inputs.
#
# We use the batch form, which needs no learning rate. In each round, every node moves to a weighted
# mean of many inputs $x_m$ at once:
#
# $$
# w_j \leftarrow \frac{\sum_m h_{j,c(m)}\, x_m}{\sum_m h_{j,c(m)}},
# \qquad h_{j,c} = \exp\!\left(-\frac{d_{j,c}^2}{2\sigma^2}\right).
# $$
#
# Here $c(m)$ is the winner for $x_m$, and $d_{j,c}$ is the distance between two nodes *on the
# grid*. So the drag $h$ is 1 on the winner itself, and fades across the grid. The **width**
# $\sigma$ says how far it reaches, and shrinks from round to round.

# %%
show_source(som.batch_update)

# %% [markdown]
# Let us watch a map learn two indicators. We standardise them as in lesson 06, since distance would
# otherwise depend on their units. The **quantisation error** is the mean distance from an input to
# its winner.
#
# **Predict first.** The grid starts as a flat sheet along the first two principal components. Will
# its nodes end up evenly spaced? Will any reach the outermost inputs?

# %%
pair = fleet.records[["speed", "gap"]].iloc[::150]
cloud = ((pair - pair.mean()) / pair.std()).to_numpy()
growth = {side: list(som.SelfOrganisingMap(side).learn(cloud)) for side in (3, 5, 8, 12)}

fig, ax = plt.subplots(figsize=(8, 3.8))
ax.scatter(*cloud.T, s=4, color=COLOURS["grey"], alpha=0.5, linewidth=0)
ax.set(xlabel="speed (standard deviations)", ylabel="gap (standard deviations)")


@explore(
    ax,
    alt="A grid of nodes stretched over a cloud of speeds and gaps.",
    rounds=(0, 12, 1),
    side=list(growth),
)
def draw_map(ax, rounds=12, side=8):
    map_grid(ax, growth[side][rounds])
    error = som.quantisation_error(growth[side][rounds], cloud)
    ax.set_title(f"After round {rounds}, an input is {error:.2f} from its node on average")


# %% [markdown]
# Start at round 0 and step forwards. While the drag is wide, the sheet is stiff and stays near the
# middle. As the width narrows, it spreads and bends, and its nodes crowd where the inputs do: town
# driving, at the bottom left. None reaches the edge, because every node is a mean. A larger map has
# a smaller error, but fewer examples for each node.
#
# To predict with a map, we train it on the mined factors, written as columns of 0 and 1. Then each
# node counts how often each hazard followed the inputs that it won. That share is its forecast. A
# node that won a single input would forecast 0 or 1, so we give every node one imaginary example as
# well, at the fleet's overall rate.

# %%
show_source(MapPredictor.fit)

# %% [markdown]
# ## The network
#
# The simplest way from inputs $x$ to a probability is **logistic regression**. Take a weighted sum
# with weights $w$ (no longer the map's nodes) and a bias $b$, and squash it between 0 and 1 with
# the **sigmoid** function:
#
# $$
# p = \operatorname{sigmoid}(w \cdot x + b),
# \qquad \operatorname{sigmoid}(z) = \frac{1}{1 + e^{-z}}.
# $$
#
# Suppose that $b = -3$, and that a wet road and a hurried driver each have a weight of 1.5.

# %%
cases = pd.DataFrame({"wet": [0, 1, 0, 1], "hurried": [0, 0, 1, 1]})
cases.assign(p=1 / (1 + np.exp(-(cases @ [1.5, 1.5] - 3))))

# %% [markdown]
# Each factor adds its weight to the sum, whatever the others do. The paper's second predictor, a
# neural network, puts a hidden layer before the sum, so that it can also learn combinations such as
# "night matters only on a long drive". Hazards can occur together, so each of the three outputs has
# its own sigmoid and its own cross-entropy.
#
# The loop is the primer's, with **early stopping**. We set a fifth of the training vehicles aside
# as validation data, watch the loss on them, stop when it no longer falls, and keep the best
# network so far.

# %%
show_source(NetworkPredictor.fit)

# %% [markdown]
# ## Does the mining help?
#
# The paper says that a network on the **mined factors** is more accurate, and trains faster, than
# one without the mining, which for us has **all factors**. Beside those two we put the map,
# logistic regression on all factors, and the two baselines. The last row, **with readings**, is our
# own: the network also sees the road and the 14 indicators.

# %%
compare(split)[["accuracy", "auc", "seconds"]].round(3)

# %% [markdown]
# Accuracy and AUC are means over the three hazards, and `seconds` is the training time. One fleet
# could be lucky, so here are the stored results for five.

# %%
score_summary("vehicle_prediction")[["accuracy", "auc", "seconds"]]

# %% [markdown]
# The factors do carry a forecast: every learner is far ahead of persistence on AUC. On accuracy,
# they are all within a few points of never warning.
#
# But the mining makes no difference that we can measure. With this many examples, the network
# learns by itself to ignore seven useless factors. Nor does it train clearly faster, and the mining
# takes time too. Logistic regression and the map do as well as either network. What mining gives us
# is a short list that a person can read, and fewer things to measure.
#
# ## A warning in time
#
# Back to the **platoon**, the line of cars that opened the lesson. A probability becomes a warning
# when it crosses a threshold. Real forecasts waver, so a system often waits for a few high values
# in a row.
#
# ### Exercise 3: when to warn
#
# Return the first step at which the last `patience` chances, that step's included, are all above
# `threshold`; or -1 if there is none. For `[0.6, 0.2, 0.7, 0.8]`, 0.5 and 2, that is step 3.


# %%
def first_warning(chances, threshold, patience):
    """The step at which the warning sounds, counted from 0."""
    ...


lesson.check(first_warning)

# %% [markdown]
# Your car has worn tyres. At 15 s you start to hurry, at 30 s you run into rain, and at 40 s the
# first car brakes. We train the network for a horizon of 30 s and feed it this story.

# %%
soon = split_by_vehicle(fleet, look_ahead(fleet, horizon=30), trained, tested)
forecast = learn("mined factors", soon)
seconds = np.arange(0, 60, 5)
story = pd.DataFrame(
    {
        "decision": np.where(seconds < 15, "patient", "hurried"),
        "weather": np.where(seconds < 30, "dry", "wet"),
    }
).assign(**{"condition": "worn", "light": "day", "driving time": "short"})
short_gap = fleet.hazards.index("short gap")
risk, usual_risk = forecast(story)[:, short_gap], forecast(soon.test.now)[:, short_gap]

# %% [markdown]
# The cars drive at 90 km/h, one second apart, and each driver takes 1.2 s to react. When warned,
# you ease off a little and hold the lower speed.
#
# **Predict first.** Is slowing by 5 km/h enough to keep you out of the chain? Does it depend on
# when the warning comes? And why not simply set the threshold very low?

# %%
fig, (top, bottom) = plt.subplots(2, figsize=(8, 4.8), sharex=True, height_ratios=[1, 2])
top.step(seconds, risk, where="post", color=COLOURS["blue"])
top.set(ylabel="chance of a\nshort gap", ylim=(0, 1))
bottom.axvline(EMERGENCY, color=COLOURS["black"], linestyle=":")
bottom.set(xlabel="time (s)", ylabel="behind the first car (m)", xlim=(-1, 55), ylim=(340, -10))


@explore(
    [top, bottom],
    alt="Top: the forecast steps past a threshold. Bottom: the follower drops back from six cars.",
    threshold=(0.05, 0.95, 0.05),
    slow_by_kmh=(0, 12, 1),
)
def draw_platoon(top, bottom, threshold=0.25, slow_by_kmh=7):
    warning = min(seconds[risk > threshold], default=np.inf)
    chain = platoon(warning, slow_by_kmh)
    top.axhline(threshold, color=COLOURS["black"], linestyle="--", linewidth=1)
    top.plot(warning, threshold, "o", color=COLOURS["orange"])
    platoon_lines(bottom, chain)
    when = f"Warned at {warning} s" if np.isfinite(warning) else "Never warned"
    nagging = np.mean(usual_risk > threshold)
    top.set_title(f"{when}; this threshold sounds during {nagging:.0%} of all driving")
    crashed = np.isfinite(chain.crashes[-1])
    bottom.set_title("You join the chain" if crashed else "You stop clear of the chain")


# %% [markdown]
# Warned when you start to hurry, you need to lose only 5 or 6 km/h. Wait for the rain and you need
# more; with no warning, nothing helps. A lower threshold buys time, and the top title shows its
# price: an alarm that sounds for much of every journey will be switched off.
#
# Note what was predicted. The network knew nothing of the first car's emergency. It knew only that
# you were likely to be too close if one came.
#
# ## The paper's figures, redone
#
# ### Twelve vehicles, an hour ahead
#
# The paper's evidence for mining is three charts of its 12 vehicles at the hourly scale. For each
# of ours, we compare the mean forecast with the share of the time that the hazard really held.

# %%
shares = by_vehicle(fleet, horizon=3600)

fig, axes = plt.subplots(1, 3, figsize=(8, 3.2), sharey=True)
for ax, hazard in zip(axes, fleet.hazards, strict=True):
    vehicle_shares(ax, shares, hazard)
axes[0].set_ylabel("share of the time")
axes[0].legend(loc="upper left")
fig.suptitle("The two networks agree with each other more than with what happened")
show(fig, "For three hazards, bars for 12 vehicles and two sets of markers that nearly coincide.")

# %% [markdown]
# An hour is long enough for the weather and the driver's mood to change, so both networks miss
# much. Neither is consistently closer. With only 12 vehicles, one of them could easily look better
# by chance.
#
# ### Accuracy on each road
#
# In **ten-fold cross-validation** we deal the vehicles into ten groups. Each group takes a turn as
# the test set while the other nine train, so that every vehicle is tested once. The paper describes
# the reverse: train on one group, test on nine. We run both with the map, mining afresh each time.
# The table gives the accuracy on each kind of road.

# %%
road_accuracy(fleet)

# %% [markdown]
# The paper reports 89.5%, 91.9% and 92.4%. Its data differ from ours, so the gap means little. The
# first row means more: by the paper's folds, our map is no more accurate than never warning. The
# paper does not say how common its hazards were, so we cannot tell whether 92% is good.
#
# ### The learning curve
#
# Why do the paper's folds score lower than ordinary ones? They train on a tenth of the data. A
# **learning curve** shows the score against the amount of training data. This one is noisy, so we
# draw our run over the stored mean of five.

# %%
curve, stored = learning_curve(fleet), mean_scores("vehicle_learning_curve")
percent = 100 * np.array(SHARES)

fig, axes = plt.subplots(1, 2)
for column in curve:
    score, method = column.split(": ")
    ax = axes[int(score == "auc")]
    ax.plot(percent, stored[column], "o-", color=METHOD_COLOURS[method], label=method)
    ax.plot(percent, curve[column], ":", color=METHOD_COLOURS[method])
    ax.set(xlabel="training vehicles used (%)", ylabel=score.replace("auc", "AUC on all roads"))
    ax.legend(loc="lower right")
axes[0].set_ylim(0.8, 0.88)
axes[1].set_ylim(0.7, 0.85)
fig.suptitle("Half of the vehicles teach as much as all (solid: five fleets; dotted: this one)")
show(fig, "Accuracy and AUC rise with the first training vehicles, and then level off.")

# %% [markdown]
# The paper finds a rise up to 30% of its data and then a plateau, and our curve has a similar
# shape. Five two-level factors allow only 32 different inputs. Once we know the rate for each, more
# data have nothing to add.
#
# ### Choosing a time scale
#
# The paper lets the user choose a time scale, from minutes to years. Our trips last 90 minutes, so
# we try horizons from five seconds to an hour, and train anew for each.
#
# **Predict first.** Which is better five seconds ahead, persistence or the factors? And an hour
# ahead? Which hazard will stay predictable for longest?

# %%
forecasts = scale_forecasts(fleet)
by_scale = scale_aucs(forecasts)

fig, (left, right) = plt.subplots(1, 2, figsize=(8, 3.6), width_ratios=[5, 4])
for method in by_scale:
    left.plot(by_scale[method], "o-", color=METHOD_COLOURS[method], label=method)
left.set(xlabel="horizon", ylabel="AUC, mean of three hazards", ylim=(0.5, 1))
left.legend(loc="lower left", framealpha=1)
right.plot([0, 1], [0, 1], ":", color=COLOURS["grey"])
right.set(xlabel="false alarm rate", ylabel="recall", xlim=(-0.02, 1), ylim=(0, 1.02))


@explore(
    [left, right],
    alt="Left: AUC falls with the horizon, fastest for persistence. Right: three ROC curves.",
    horizon=list(forecasts),
    hazard=fleet.hazards,
)
def draw_scale(left, right, horizon="2 min", hazard="short gap"):
    later, chances = forecasts[horizon]
    column = fleet.hazards.index(hazard)
    for method in chances:
        false_alarms, recall, _ = roc_curve(later[:, column], chances[method][:, column])
        right.plot(false_alarms, recall, color=METHOD_COLOURS[method])
        left.plot(horizon, by_scale.loc[horizon, method], "o", ms=11, color=METHOD_COLOURS[method])
    left.set_title("Persistence fades; the factors last")
    right.set_title(f"ROC curves: {hazard}, {horizon} ahead")


# %% [markdown]
# On the right, a better forecast bends further towards the top left corner, and the diagonal is
# guessing. Persistence says only yes or no, so its curve has a single bend.
#
# Five seconds ahead, persistence beats the factors, and the readings beat both: the best guide to
# the next gap is this one. Within minutes the present is stale, and what is left are the slow
# causes. Fatigue tends to stay predictable for longest, because night and long drives last for
# hours. So a collision warning needs sensors, while planning a shift needs only factors.
#
# ## Where it breaks: wind
#
# Leaning on sensors has a cost. The authors report that strong wind disturbed their equipment and
# caused false alarms, and they leave the cure for future work. In our fleet, a gust shakes the
# radar, the speed sensor and the camera for one step, and has no effect on the driving.

# %%
windy = fleet.records["wind"] == "strong"
half_windy = (windy.groupby(fleet.records["trip"]).mean() - 0.5).abs().idxmin()
trip = fleet.records[fleet.records["trip"] == half_windy]
minutes = trip["time"].to_numpy() / 60

fig, axes = plt.subplots(2, figsize=(8, 3.6), sharex=True)
for ax, name in zip(axes, ["eye closure", "blink length"], strict=True):
    ax.plot(minutes, trip[name], color=COLOURS["blue"], linewidth=0.6)
    shade(ax, minutes, windy[trip.index].to_numpy(), COLOURS["sky"])
    ax.set_ylabel(f"{name}\n({fleet.units[name]})")
axes[0].set_title("In strong wind (shaded), one sign of fatigue fills with spikes")
axes[1].set_xlabel("time (minutes)")
show(fig, "Eye closure and blink length on one trip. Only eye closure is spiky during the wind.")

# %% [markdown]
# The camera seems to see closing eyes, but blink length, which the wind does not disturb, shows no
# such jumps. These are the spikes of lesson 00, and a median is the obvious cure. A warning cannot
# wait for future readings, so it must be a median of the *last* few.
#
# ### Exercise 4: a median that does not look ahead
#
# For each step, return the median of the last `window` readings, that step's included. Near the
# start, use as many as there are.


# %%
def recent_median(readings, window):
    """An array as long as `readings`."""
    ...


lesson.check(recent_median)

# %% [markdown]
# We take the network with readings, five seconds ahead, and train it in calm weather. Then we try
# two remedies. One gives that network the median of the last five readings whenever the wind is
# strong. The other trains on windy records too, with the wind as an input.

# %%
alarms = wind_alarms(fleet)

fig, axes = plt.subplots(1, 2, figsize=(8, 2.8), sharey=True)
for ax, score in zip(axes, ["false alarm rate", "recall"], strict=True):
    for shift, weather, colour in [(-0.2, "calm", "grey"), (0.2, "wind", "red")]:
        values = alarms[f"{score} in {weather}"]
        bars = ax.barh(np.arange(3) + shift, values, 0.4, color=COLOURS[colour], label=weather)
        ax.bar_label(bars, fmt="%.2f", padding=2)
    ax.set(xlabel=score, yticks=range(3), yticklabels=alarms.index, ylim=(2.6, -0.6))
    ax.margins(x=0.15)
axes[0].legend(loc="lower right")
fig.suptitle("Wind multiplies the false alarms; training in wind cures that, at a cost in recall")
show(fig, "Bars of false alarm rate and recall, in calm and in wind, for three networks.")

# %% [markdown]
# The median does only part of the job. Nearly a third of windy readings are hit, all in the same
# direction, so the middle of five is often hit too. The network that has met wind does better: it
# can learn to distrust the shaken sensors and lean on the others. It misses more hazards, but the
# stored F1 shows that the trade is worth making.

# %%
score_summary("vehicle_wind").filter(like="in wind")

# %% [markdown]
# This remedy needs true labels from windy days, and we have tested it only on gusts of our own
# invention. The general lesson is safer: a model knows only the conditions that it was trained in.
#
# ## Real driving: the 100-Car study
#
# Last, the whole chain on real cars, unchanged: key indicators, mining, prediction. Each trip is
# the half minute before a crash or near-crash, so the horizon is five seconds.

# %%
real = fetched(hundred_car)
if real is not None:
    keys = key_indicators(principal_components(real.records[real.indicators]))
    real_split = split_by_vehicle(real, look_ahead(real, horizon=5), *hold_out(real, seed=0))
    print("key indicators:", ", ".join(keys))
    print("mined factors:", ", ".join(real_split.mined))
    display(compare(real_split).drop(columns="seconds"))

# %% [markdown]
# About a dozen vehicles make a small test, so read the stored spread over five splits.

# %%
score_summary("vehicle_prediction_100_car").drop(columns="seconds")

# %% [markdown]
# Be suspicious of the two perfect scores. The study's analysts judged speeding and fatigue once for
# each trip, so these never change within it, and persistence cannot be wrong. The factors' good AUC
# for speeding is tainted too. One of them, the *decision*, is the analysts' verdict on whether the
# manoeuvre was safe and legal, and they had seen the speeding when they gave it.
#
# Only the short gap is a true forecast. There the factors are a little better than guessing, mined
# or not. Persistence is much better, and the network with readings is best. The simulation showed
# the same order at five seconds, but made the factors look far stronger than they are here.
#
# ## The paper and our measurements
#
# | The paper says | We measure | Why they may differ |
# | --- | --- | --- |
# | Mining raises accuracy. | No clear gain on either fleet. | It chose among 48 parameters; we have 12 factors. |
# | Mining speeds up training. | About the same time. | Our network is small either way. |
# | Accuracy is 89.5% to 92.4%. | About 85%, like never warning. | Other data, a monthly scale. |
# | It levels off at 30% of the data. | Between 30% and 50%. | They broadly agree. |
# | Wind causes false alarms. | Yes; training in wind cures most. | We built the wind in. |
#
# The first row does not refute the paper. With more useless inputs and fewer examples, dropping
# some would matter more. It shows that the gain must be measured, and cannot be assumed.
#
# **Our choices** are the fleet, the platoon's numbers, the map's grid and its use as a predictor,
# the network's size and training, the horizon as the meaning of "time scale", splitting by vehicle,
# AUC, the baselines, the readings as inputs, and the remedies for wind.
#
# ## Summary
#
# - Pair now with later, split by vehicle, and mine on the training vehicles only.
# - On rare hazards, accuracy hides nearly everything. Use AUC, beside persistence and the majority.
# - A self-organising map quantises its inputs and keeps similar ones close on a grid.
# - Readings predict the next seconds, and factors the next hour.
# - An earlier warning asks less of the driver, and sounds more often.
#
# ## Open task: fatigue in a gale
#
# This task has no published solution. `known` holds segments of readings that end in strong wind,
# as cases × 24 steps × 14 indicators, in the order of `fleet.indicators`. `fatigued` says whether
# each driver was fatigued one step later. Your student id chooses these. Return the probability of
# fatigue for each segment in `new`, which comes from another fleet.
#
# The error is the **Brier score**, the mean squared difference between your probability and the
# outcome, 0 or 1. The baseline is logistic regression on the latest blink length. Matching it earns
# half marks, and halving its error earns full marks. Which sensors tell of fatigue, which way does
# a gust push them, and how much of the past is worth keeping?

# %%
STUDENT = "your id"
case = lesson.task.example(STUDENT)  # to practise on: case.inputs and case.truth


def warn_of_fatigue(known, fatigued, new):
    """One probability for each case in `new`."""
    ...


lesson.check(warn_of_fatigue, STUDENT)

# %% [markdown]
# ## References
#
# - Zhang Hong and Lü Yuejing, a paper in Chinese on detecting anomalies in vehicular ad-hoc
#   networks by data mining. We could not confirm its title, journal or year.
# - T. Kohonen, "Essentials of the self-organizing map", *Neural Networks* 37, 2013.
# - T. Fawcett, "An introduction to ROC analysis", *Pattern Recognition Letters* 27(8), 2006.
# - The 100-Car Naturalistic Driving Study, Virginia Tech Transportation Institute,
#   doi:10.15787/VTT1/CEU6RB. Its events were coded by the institute's analysts.
