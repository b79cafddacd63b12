# %% [markdown]
# # 06 · Principal components and key indicators
#
# A modern car is a sensor network on wheels. It measures its own speed and fuel, the distance to
# the car ahead, even how long its driver's blinks last, and it can radio all this to the cars
# around it. But the radio channel is narrow and the driver is busy. If you could watch only three
# of fourteen measurements, which would you pick?
#
# Until now we have asked whether a *sensor* is wrong. In this lesson and the next two we mostly
# trust the sensors, and ask whether the *driving* is. We follow a paper by Zhang Hong and
# Lü Yuejing, which builds a warning system in three steps:
#
# 1. Cut the measurements down to a few **key indicators** (this lesson).
# 2. Find the conditions in which those go wrong ([lesson 07](07_apriori_rules.ipynb)).
# 3. Predict the trouble in time to avoid it ([lesson 08](08_predicting_hazards.ipynb)).
#
# **You will be able to** read a correlation matrix, say what an eigenvector is, choose key
# indicators with principal component analysis (PCA), and recognise when that choice throws away
# something that matters.
#
# **You need** NumPy, including `@`, and the meaning of variance; no earlier lesson but
# [00](00_sensor_networks_and_faults.ipynb). **It takes** about 90 minutes. The main line runs
# offline on simulated data; the last section uses real driving, which has to be downloaded.

# %%
import textwrap

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns
from sklearn.decomposition import PCA

from wsnlab.course import (
    COLOURS,
    explore,
    fetched,
    score_summary,
    shade,
    show,
    show_source,
    start_lesson,
)
from wsnlab.lessons.pca_key_indicators import (
    hundred_car,
    indicator_choice,
    loadings_map,
    simulate_fleet,
)
from wsnlab.methods.pca import key_indicators, principal_components

lesson = start_lesson("06")

# %% [markdown]
# ## A fleet of 96 vehicles
#
# The authors fitted 96 taxis, private cars and official cars in Inner Mongolia with terminals that
# reported every five seconds. Their data are private, so we use a simulated fleet of the same size.
# Its cars follow one another along highways, suburban roads and town streets. A simulation has one
# great advantage: we know what causes what, so we can check what a method finds.

# %%
fleet = simulate_fleet(seed=0)
records = fleet.records
fleet

# %% [markdown]
# A **record** is one vehicle at one moment. It has three kinds of column.
#
# - **Indicators** are measurements, such as speed. In these three lessons the **gap** is the
#   distance to the car ahead. **Headway** is that gap in seconds of travel, and the *closing speed*
#   is how fast it shrinks.
# - **Factors** are conditions, such as the weather. They wait until lesson 07.
# - **Hazards** are the abnormal states that we want to warn of: *speeding* (over 10% above the
#   limit), *fatigue*, and a *short gap* (too short to stop in). They are what truly happened; the
#   indicators are what the sensors made of it.
#
# Here are three of the indicators, on a trip that has plenty of all three hazards.

# %%
hazard_shares = records.groupby("trip")[fleet.hazards].mean()
eventful = (hazard_shares - 0.25).abs().max(axis=1).idxmin()  # each about a quarter of the time
trip = records[records["trip"] == eventful]
minutes = trip["time"].to_numpy() / 60

fig, axes = plt.subplots(3, 1, figsize=(8, 4.8), sharex=True)
for ax, name, hazard in zip(axes, ["speed", "eye closure", "headway"], fleet.hazards, strict=True):
    ax.plot(minutes, trip[name], color=COLOURS["blue"], linewidth=0.7)
    shade(ax, minutes, trip[hazard], COLOURS["orange"], hazard)
    ax.set_ylabel(f"{name}\n({fleet.units[name]})")
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1))
axes[0].set_title("Each hazard leaves its mark on an indicator")
axes[2].set_xlabel("time (minutes)")
show(fig, "Speed, eye closure and headway on one trip, each shaded where its hazard occurs.")

# %% [markdown]
# The marks are not clean. In the first twenty minutes a strong wind shakes all three sensors, and
# it will trouble us in the next two lessons.
#
# We picked those three because we know how the simulator works. Can the data pick them for us?
# These are the fourteen on offer.

# %%
indicators = records[fleet.indicators]
indicators.agg(["mean", "std"]).T.round(2).assign(unit=fleet.units)

# %% [markdown]
# ## Standardising
#
# Engine speed varies by hundreds and tyre pressure by hundredths, but that says more about rpm and
# bar than about driving. To compare them we **standardise**: subtract each indicator's mean and
# divide by its standard deviation. Every column then has mean 0 and variance 1.
#
# Take five records. Their speeds have mean 60 km/h and standard deviation 20; their engine speeds
# have mean 2,000 rpm and standard deviation 500.
#
# | Speed (km/h) | Engine speed (rpm) | Speed, standardised | Engine speed, standardised | Product |
# | --- | --- | --- | --- | --- |
# | 40 | 1,500 | −1 | −1 | 1 |
# | 40 | 2,000 | −1 | 0 | 0 |
# | 60 | 1,500 | 0 | −1 | 0 |
# | 80 | 2,500 | 1 | 1 | 1 |
# | 80 | 2,500 | 1 | 1 | 1 |
#
# With $m$ records, a variance here is the sum of squared deviations over $m - 1$. Pandas does that
# by default; NumPy needs `ddof=1`.
#
# ### Exercise 1: standardise
#
# `values` is a NumPy array with a row for each record and a column for each indicator.


# %%
def standardise(values):
    """The same table, with mean 0 and standard deviation 1 in each column."""
    ...


lesson.check(standardise)

# %% [markdown]
# ## The correlation matrix
#
# Look at the table's last column. A product is positive when both indicators are on the same side
# of their means. Add the products and divide by $m - 1$, and you have the **Pearson correlation**:
# here 3/4. Put the standardised values in a matrix $Z$, record by indicator, and write $Z^\top$ for
# its transpose, `Z.T`. One product then gives the **correlation matrix** $R$, of every indicator
# with every other:
#
# $$
# R = \frac{Z^\top Z}{m - 1}
# $$

# %%
Z = np.array([[-1, -1], [-1, 0], [0, -1], [1, 1], [1, 1]])
R = Z.T @ Z / (len(Z) - 1)
R

# %% [markdown]
# For the fleet, $R$ is 14 by 14, and is best read as a picture.

# %%
fig, ax = plt.subplots(figsize=(8, 5.8))
sns.heatmap(
    indicators.corr(), ax=ax, cmap="RdBu_r", vmin=-1, vmax=1, annot=True, fmt="z.1f",
    annot_kws={"size": 8}, cbar_kws={"label": "Pearson correlation"},
)  # fmt: skip
ax.set(xlabel="indicator", ylabel="indicator")
ax.set_title("Twelve of the fourteen indicators fall into three blocks")
show(fig, "A heat map of correlations, with blocks for speed, for the gap and for drowsiness.")

# %% [markdown]
# Five indicators rise and fall with speed. Three describe the car ahead, and four the driver's
# drowsiness. Within a block, one indicator tells you much about the others, so sending them all is
# a waste. Acceleration and tyre pressure stand alone; remember them.
#
# PCA finds such blocks without anyone having to look.
#
# ## The direction of greatest variance
#
# Start with two standardised indicators, so that each record is a point on a page. Suppose that we
# may keep only one number for each point. We draw a line through the centre, slide each point
# straight onto it, and keep its position along the line. That is a **projection**. For a line at
# angle $a$, with direction $u = (\cos a, \sin a)$, the position of a point $z$ is the dot product
# $z \cdot u$.
#
# A good line keeps the points spread out. The more variance their positions have, the less we lost.
#
# **Predict first.** Which angle keeps the most variance for speed and engine speed? Which for eye
# closure and heart rate, which move in opposite ways? And for two unrelated indicators?

# %%
sample = indicators.sample(200, random_state=0)
sample = (sample - sample.mean()) / sample.std()
angles = np.arange(0, 181, 5)
directions = np.array([np.cos(np.radians(angles)), np.sin(np.radians(angles))])
pairs = ["speed, engine speed", "eye closure, heart rate", "speed, tyre pressure"]

# %%
fig, (left, right) = plt.subplots(1, 2, figsize=(8, 3.7))
left.set(xlim=(-4, 4), ylim=(-4, 4), aspect="equal")
left.set(xlabel="first indicator (standardised)", ylabel="second indicator (standardised)")
right.set(xlim=(0, 180), ylim=(0, 2.1), xticks=range(0, 181, 45))
right.set(xlabel="angle of the line (degrees)", ylabel="variance along the line")


@explore(
    [left, right],
    alt="Left: points projected onto a line. Right: their variance at each angle of the line.",
    pair=pairs,
    angle=(0, 180, 5),
)
def draw_projection(left, right, pair=pairs[0], angle=10):
    points, u = sample[pair.split(", ")].to_numpy(), directions[:, angle // 5]
    variances = (points @ directions).var(axis=0, ddof=1)
    left.axline((0, 0), u, color=COLOURS["black"], linewidth=1)
    left.scatter(*points.T, s=8, color=COLOURS["grey"])
    left.scatter(*np.outer(points @ u, u).T, s=8, color=COLOURS["blue"])
    left.set_title("Records (grey) and projections (blue)")
    right.plot(angles, variances, color=COLOURS["grey"])
    right.plot(angle, variances[angle // 5], "o", color=COLOURS["blue"])
    right.set_title(f"This line keeps {variances[angle // 5] / 2:.0%} of the variance")


# %% [markdown]
# The best line runs along the cloud, at 45° or at 135°. The worst is at right angles to it, and
# the two variances always add up to 2, the total that we started with. For the unrelated pair the
# curve is nearly flat: every line loses about half, and there is nothing to be saved.
#
# ### Exercise 2: variance along a line
#
# `points` has two columns. Return the variance (over $m - 1$) of their positions along the line at
# `degrees` from the first column's axis.


# %%
def variance_along(points, degrees):
    """The variance of the points' projections onto one line."""
    ...


lesson.check(variance_along)

# %% [markdown]
# ## Eigenvectors
#
# In fourteen dimensions we cannot try every angle, and we do not have to. Multiply a direction by
# the matrix $R$ of our five records and it usually comes out turned. But two directions are
# special.

# %%
for u in ([1, 0], [1, 1], [1, -1]):
    print(f"R @ {u} = {R @ u}")

# %% [markdown]
# The first was turned. The second was only stretched, by 1.75, and the third only shrunk, to 0.25.
# A direction $u$ that a matrix does not turn is an **eigenvector**, and the stretch $\lambda$ is
# its **eigenvalue** (the letter is traditional, and has nothing to do with lesson 03's penalty):
#
# $$
# R\,u = \lambda\,u
# $$
#
# Those two directions are the 45° and 135° of the widget, and that is no accident. For a direction
# $u$ of length 1, the positions along the line are $Z u$, and their variance is
# $(Z u)^\top (Z u) / (m - 1) = u^\top R\,u$.
#
# That is the dot product of $u$ with $R\,u$. If $R\,u$ pointed to one side of $u$, then turning the
# line towards that side would gain variance. So at the best angle $R\,u$ points along $u$, and the
# variance there is $u^\top \lambda\,u = \lambda$. NumPy's `eigh` finds the eigenvectors, as columns
# of length 1, so we can check that.

# %%
eigenvalues, eigenvectors = np.linalg.eigh(R)
print("eigenvalues:              ", eigenvalues)
print("variances of projections: ", (Z @ eigenvectors).var(axis=0, ddof=1))

# %% [markdown]
# With $p$ indicators there are $p$ eigenvectors, all at right angles. Number them so that
# $\lambda_1 \ge \lambda_2 \ge \dots \ge \lambda_p$. The projection onto $u_k$ is the $k$-th
# **principal component**: PC1, PC2 and so on. Two numbers describe it:
#
# $$
# c_k = \frac{\lambda_k}{\lambda_1 + \dots + \lambda_p}
# \qquad\qquad
# \ell_{jk} = u_{jk}\sqrt{\lambda_k}
# $$
#
# The **contribution rate** $c_k$ is its share of all the variance: 1.75 / 2, or 87.5%, for the
# first component of our five records. The **loading** $\ell_{jk}$ is its correlation with indicator
# $j$, where $u_{jk}$ is entry $j$ of eigenvector $k$. Here is the whole method.

# %%
show_source(principal_components)

# %% [markdown]
# Scikit-learn reaches the same result by another route, which makes it a good check.

# %%
components = principal_components(indicators)
theirs = PCA().fit((indicators - indicators.mean()) / indicators.std())
print("same eigenvalues: ", np.allclose(components.variances, theirs.explained_variance_))
print("same eigenvectors:", np.allclose(components.directions.T, theirs.components_, atol=1e-6))

# %% [markdown]
# ## From components to key indicators
#
# A component's contribution rate is more often called its **explained variance** ratio. The paper
# keeps components, largest first, until these rates add up to a chosen share. With eigenvalues 5,
# 3, 1 and 1, a share of 85% takes three: 50%, then 80%, then 90%.
#
# ### Exercise 3: how many components?
#
# `eigenvalues` come smallest first, as `np.linalg.eigh` returns them.


# %%
def components_needed(eigenvalues, share):
    """The fewest components that together hold at least `share` of the variance."""
    ...


lesson.check(components_needed)

# %% [markdown]
# What do the fleet's components mean? The loadings tell us.

# %%
fig, ax = plt.subplots(figsize=(8, 4.6))
loadings_map(ax, components, kept=6)
ax.set_title("The first three components are the three blocks; the two loners come next")
show(fig, "Loadings of 14 indicators on six components: speed, drowsiness, gap, then two loners.")

# %% [markdown]
# A component is a blend of all fourteen indicators, so computing it still takes every sensor, and
# nobody can tell a driver that "PC2 is too high". The paper's answer is to let one real indicator
# stand for each component that it keeps: the one with the largest loading, whatever its sign
# (boxed above). These are the **key indicators**. Within a tight block it is a near tie: speed
# and fuel rate would serve equally well, and another fleet may pick the other.
#
# ### Exercise 4: the paper's rule
#
# `loadings` is an array, indicator by component. Return the row number of the key indicator for
# each of the first `kept` components. Leave any repeats in.


# %%
def choose_keys(loadings, kept):
    """For each kept component, the row of the indicator most correlated with it."""
    ...


lesson.check(choose_keys)

# %% [markdown]
# The package's `key_indicators` joins the last two exercises, and drops the repeats.
#
# **Predict first.** How many components will it take to hold 85% of the variance? And if we forget
# to standardise, which indicator will come first?

# %%
unscaled = principal_components(indicators, standardise=False)
numbers = np.arange(1, 15)

fig, ax = plt.subplots()
ax.set(xlim=(0.4, 14.6), xticks=numbers, xlabel="component", ylim=(0, 1.05))
ax.set_ylabel("contribution rate (bars)\nand its running total (line)")


@explore(
    ax,
    alt="Contribution rates of 14 components, those kept in blue, and the key indicators.",
    share=(0.5, 0.98, 0.01),
    standardised=True,
)
def draw_contributions(ax, share=0.65, standardised=True):
    chosen = components if standardised else unscaled
    kept, total = chosen.needed(share), chosen.contributions.cumsum().to_numpy()
    colours = np.where(numbers <= kept, COLOURS["blue"], COLOURS["grey"])
    ax.bar(numbers, chosen.contributions, color=colours)
    ax.plot(numbers, total, marker=".", color=COLOURS["black"])
    ax.axhline(share, color=COLOURS["red"], linestyle="--")
    ax.text(
        5, 0.2, textwrap.fill("Key indicators: " + ", ".join(key_indicators(chosen, share)), 60)
    )
    ax.set_title(f"Keeping {kept} of 14 components holds {total[kept - 1]:.0%} of the variance")


# %% [markdown]
# Three components hold about 70%, and their key indicators are one from each block: a measure of
# speed, of drowsiness and of the gap. The paper's three were relative speed, fatigue and relative
# distance. (The agreement is no discovery: our simulator was built around the same three hazards.)
# After the third component the bars are low, and each further percent costs more.
#
# ## Where PCA breaks
#
# ### Without standardising, the units decide
#
# Untick *standardised* above. One component now holds nearly everything, which looks like a
# triumph. But it is just engine speed, the indicator with the biggest numbers. Let us change no
# measurement at all, only the units.

# %%
for change in [{}, {"engine speed": 0.001}, {"engine speed": 0.001, "gap": 100}]:
    table = indicators.assign(**{name: indicators[name] * k for name, k in change.items()})
    keys = key_indicators(principal_components(table, standardise=False), 0.85)
    print(f"multiplied by {change}: {keys}")

# %% [markdown]
# Engine speed in thousands of rpm gives another answer, and the gap in centimetres a third.
# Whenever indicators have different units, standardise.
#
# ### Variance is not relevance
#
# PCA never saw the hazards. It ranks directions by how much they vary, and we merely hoped that
# what varies most matters most. Now consider tyre pressure. In its own units it hardly varies.
# Standardised, it still has no block to add its variance to, so its component has an eigenvalue of
# about 1 and misses the top three. A squared loading is the share of an indicator's variance that a
# component holds, so we can add up what those three keep of each.

# %%
kept = (components.loadings.iloc[:, :3] ** 2).sum(axis=1).sort_values()
tenths = records.groupby(pd.qcut(records["tyre pressure"], 10))

fig, (left, right) = plt.subplots(1, 2, figsize=(8, 3.6))
left.barh(kept.index, kept, color=COLOURS["grey"])
left.get_yticklabels()[list(kept.index).index("tyre pressure")].set_color(COLOURS["red"])
left.set(xlabel="share of its variance in PC1 to PC3", ylabel="indicator", xlim=(0, 1))
left.set_title("Tyre pressure is thrown away,")
right.plot(tenths["tyre pressure"].mean(), tenths["short gap"].mean(), "o-", color=COLOURS["red"])
right.set(xlabel="tyre pressure (bar)", ylabel="share of records with a short gap", ylim=(0, 0.4))
right.set_title("yet low pressure goes with danger")
show(fig, "Left: three components keep nothing of tyre pressure. Right: low pressure means risk.")

# %% [markdown]
# In the simulator, soft tyres betray a worn vehicle, which needs longer to stop. A gap that is safe
# for another car is too short for this one, and no other indicator can tell you so. **PCA removes
# what is repeated, not what is useless**, and it ranks an indicator low for being the only one of
# its kind.
#
# ## What do three indicators keep?
#
# Let us measure it. We choose inputs, and fit formulas to them, on two thirds of the vehicles. Then
# we score the formulas on the other third, in two ways.
#
# - **Variance kept**: fit each indicator as the weighted sum of the inputs that has the smallest
#   squared error. This is the share of its variance that the sum reproduces, averaged over the
#   fourteen.
# - **AUC**: fit a weighted sum that rises with the chance of a hazard (*logistic regression*). Now
#   pick one record with the hazard and one without. The AUC is the chance that the sum ranks them
#   the right way round. Guessing scores 0.5, and perfection 1.
#
# The simplest baseline takes three indicators at random. The strongest simple one looks at the
# hazards, as PCA does not, and takes the indicator most correlated with each. In the table,
# `inputs` is how many numbers a choice keeps, "their key indicators" are those of the first three
# components, and "85%" means as many components as that share needs.

# %%
indicator_choice(fleet, seed=0)

# %% [markdown]
# Here is the same table over five fleets, as stored with the course (mean ± standard deviation).

# %%
score_summary("indicators_simulated")

# %% [markdown]
# The paper's rule does well. Its three key indicators keep nearly as much as the three components
# that they stand for, with three sensors instead of fourteen, and they clearly beat a random three.
# The unscaled choice is blind to two of the hazards. Going to 85% brings in the two loners, and the
# short gap becomes easier to see.
#
# But simply taking the indicator closest to each hazard does about as well. If you have labels,
# use them; PCA earns its place when you have none. And no choice is good at speeding, since none of
# the indicators knows the speed limit. Selecting cannot supply what was never measured.
#
# ## Real driving: the 100-Car study
#
# In the 100-Car study, the Virginia Tech Transportation Institute fitted people's everyday cars
# with radar, motion sensors and cameras. Its public files cover 828 crashes and near-crashes. We
# cut the half minute before each into five-second records, with nine indicators. So this is real
# driving, but not ordinary driving.
#
# The sensors have real faults, too. On some of these short trips the speedometer is stuck at zero,
# and in others the gyroscope claims that the car is spinning. The loader blanks those. Often there
# is no car ahead either, and PCA leaves out every record with a missing value.

# %%
real = fetched(hundred_car)
if real is not None:
    measured = real.records[real.indicators]
    real_components = principal_components(measured)
    print(f"{real}\n{len(measured.dropna()):,} records are complete")
    print(f"three components hold {real_components.contributions[:3].sum():.0%}")
    print("key indicators at 85%:", ", ".join(key_indicators(real_components, 0.85)))

    fig, ax = plt.subplots(figsize=(8, 3.6))
    loadings_map(ax, real_components, kept=6)
    ax.set_title("In real driving the components are blends, and none dominates")
    show(fig, "Loadings of nine real indicators on six components, with no clean blocks.")

# %% [markdown]
# *Yaw rate* is how fast the car turns, and *radar targets* counts the objects that the radar
# tracks. The components can still be read: roughly cornering, open road, and speeding up against
# braking. But the blocks are blurred, three components hold less than two thirds of the variance,
# and the first key indicator, a measure of turning, is about none of our hazards. These are the
# stored scores over five splits of the vehicles.

# %%
score_summary("indicators_hundred_car")

# %% [markdown]
# Speeding and fatigue are here the verdicts of the study's analysts, who watched the video. No
# choice sees fatigue, because no indicator looks at the driver. The short gap is our own label, a
# headway under one second, so a choice that includes headway scores well by definition. On no
# hazard are the three key indicators clearly better than a random three.
#
# ## The paper and our measurements
#
# | The paper says | We measure | Why they may differ |
# | --- | --- | --- |
# | Three components of 14 indicators hold 96.65% of the variance. | About 70% on the simulated fleet; under two thirds on nine real indicators. | The share describes the indicators, not the method. At 96.65%, all fourteen must be close to blends of just three quantities. |
# | The key indicators are relative speed, relative distance and fatigue. | Their counterparts on the simulated fleet; turning, the gap and acceleration on the real one. | PCA finds whatever the indicators repeat most. |
# | These indicators can represent the rest. | They keep under two thirds of the variance, and miss tyre pressure. | The paper does not test it. |
#
# Standardising, the cumulative share and the rule for key indicators are the paper's. The simulator
# and its fourteen indicators, the 85% share, the scores and the baselines are ours.
#
# ## Summary
#
# - Standardise, or the units will choose for you.
# - The eigenvectors of the correlation matrix are the directions of greatest variance, and their
#   eigenvalues are those variances.
# - Loadings say what a component means. The indicator with the largest can stand in for it.
# - Variance is not relevance. Check what you dropped against what you want to predict.
#
# ## Open task: which sensor is lying?
#
# This task has no published solution. Indicators that repeat one another are a waste of radio time,
# but a gift for finding faults: they are each other's neighbours. `history` is an array of healthy
# records of the fourteen indicators. In each row of `records`, one indicator has been shifted up or
# down by about two standard deviations. Return its column number, for each row.
#
# The baseline standardises a record, projects it onto the first three eigenvectors and back
# (`z @ U @ U.T`, with those eigenvectors as the columns of `U`), and blames the indicator that
# moved most. Matching its share of wrong answers earns half marks, and halving it earns full marks.
# Think about the components that we threw away. Along which of them is a healthy record almost
# never far from zero?

# %%
STUDENT = "your id"
case = lesson.task.example(STUDENT)  # to practise on: case.inputs and case.truth


def find_the_liar(history, records):
    """For each record, the column number of the indicator that was shifted."""
    ...


lesson.check(find_the_liar, STUDENT)

# %% [markdown]
# ## References
#
# - Zhang Hong and Lü Yuejing, a paper in Chinese on detecting anomalies in vehicular ad-hoc
#   networks by data mining. We could not confirm its title, journal or year.
# - I. T. Jolliffe, *Principal Component Analysis*, 2nd edition, Springer, 2002.
# - The 100-Car Naturalistic Driving Study, Virginia Tech Transportation Institute,
#   doi:10.15787/VTT1/CEU6RB. Its events were coded by the institute's analysts.
