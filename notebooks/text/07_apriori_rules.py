# %% [markdown]
# # 07 · Apriori and association rules
#
# You manage a fleet, and its drivers get too close, too fast or too tired in over a third of its
# records. You could service the cars, cut the night shifts, hire older drivers or take out the
# radios. Each costs money. Which of them has anything to do with the trouble?
#
# [Lesson 06](06_pca_key_indicators.ipynb) chose what to watch. The second step of Zhang and Lü's
# paper searches the records for statements such as "*at night and in a hurry* goes with
# *speeding*". These are **association rules**, and the factors that they name are the paper's
# **main factors**.
#
# **You will be able to** judge a rule by its support, confidence and lift, run Apriori by hand,
# count 64 records at a stroke, and tell a rule that means something from one that is merely true.
#
# **You need** the fleet from lesson 06, but not its eigenvectors. **It takes** about two hours. The
# main line runs offline on simulated data; the last section uses the downloaded 100-Car study.

# %%
import time
from dataclasses import replace
from itertools import combinations

import matplotlib.pyplot as plt
import mlxtend.frequent_patterns
import numpy as np
import pandas as pd

from wsnlab.course import (
    COLOURS,
    explore,
    fetched,
    mean_scores,
    score_summary,
    show,
    show_source,
    start_lesson,
)
from wsnlab.lessons.apriori_rules import (
    draw_fates,
    factor_recovery,
    factors_named,
    hazard_rules,
    hundred_car,
    lattice_axes,
    main_factors,
    paper_rules,
    readable,
    simulate_fleet,
    transactions,
)
from wsnlab.methods.rules import apriori, count, prune, strong_rules

lesson = start_lesson("07")

# %% [markdown]
# ## Twelve suspects
#
# Each record of the simulated fleet has twelve factors, each at one of two **levels**: the light is
# day or night, the weather dry or wet. Some were *planted* as causes of the hazards, and the rest
# are irrelevant. We will not look up which until the mining has had its say. For a first
# impression, here is what was going on in the **abnormal** records, those with any hazard.

# %%
fleet = simulate_fleet(seed=0)
onehot = transactions(fleet)
abnormal = onehot[onehot[fleet.hazards].any(axis=1)]
commonest = abnormal.drop(columns=fleet.hazards).mean().nlargest(8)

fig, ax = plt.subplots(figsize=(8, 2.8))
ax.bar_label(ax.barh(commonest.index, commonest, color=COLOURS["red"]), fmt="%.2f", padding=3)
ax.set(xlabel="share of the abnormal records", ylabel="factor", xlim=(0, 1))
ax.invert_yaxis()
ax.set_title("Most hazards happen in calm air, and on weekdays")
show(fig, "Bars of the commonest conditions during hazards, led by calm wind and by weekdays.")

# %% [markdown]
# Should we ban driving on calm days? Something is wrong with this picture, and it will take three
# numbers to say what.
#
# ## Support, confidence and lift
#
# The method comes from supermarkets, and so do its words. A **transaction** (a shopping basket; for
# us, a record) is a set of **items** (for us, a factor's level, or a hazard). Here are ten, as a
# **one-hot** table: a row for each transaction, a column for each item, and 1 where the transaction
# holds the item.

# %%
baskets = ["HNRS", "HNS", "HRS", "HNRS", "HRW", "NR", "RW", "R", "NRW", "W"]
items = ["hurried", "night", "radio", "speeding", "wet"]
tiny = pd.DataFrame({item: [item[0].upper() in basket for basket in baskets] for item in items})
tiny.astype(int)

# %% [markdown]
# Any set of items $X$ is an **itemset**. Its **support** $S(X)$ is the share of the transactions
# that hold all of it. (The word has nothing to do with the support of lesson 02.) Five rows hold
# *hurried*, and four of those hold *speeding* too, so $S(\text{hurried}) = 0.5$ and
# $S(\text{hurried, speeding}) = 0.4$.
#
# ### Exercise 1: support
#
# `onehot` is a boolean NumPy array, and `items` a list of column numbers.


# %%
def support(onehot, items):
    """The share of the rows that hold every one of `items`."""
    ...


lesson.check(support)

# %% [markdown]
# A **rule** $X \to Y$ says that transactions with $X$ tend to hold $Y$ as well. Its support is
# $S(X \cup Y)$, the share that hold the items of both sides. Two more numbers judge it:
#
# $$
# \text{confidence} = \frac{S(X \cup Y)}{S(X)}
# \qquad\qquad
# \text{lift} = \frac{\text{confidence}}{S(Y)}
# $$
#
# **Confidence** is how often $Y$ holds when $X$ does. **Lift** compares that with how often $Y$
# holds anyway, its *base rate*. Check these two rules against the table.
#
# | Rule | Support | Confidence | Base rate | Lift |
# | --- | --- | --- | --- | --- |
# | hurried → speeding | 0.4 | 4/5 = 0.80 | 0.4 | 2.00 |
# | speeding → radio | 0.3 | 3/4 = 0.75 | 0.8 | 0.94 |
#
# By support and confidence the two look alike. But a hurry *doubles* the chance of speeding, while
# speeders have the radio on only because nearly everybody does. **A lift of 1 means that the two
# sides have nothing to do with each other**, however high the confidence.
#
# ### Exercise 2: lift
#
# `before` and `after` are the lists of column numbers on the two sides of the arrow.


# %%
def lift(onehot, before, after):
    """The lift of the rule before → after."""
    ...


lesson.check(lift)

# %% [markdown]
# ## Apriori, level by level
#
# All three numbers come from supports, so the real work is to find every **frequent** itemset:
# every one with at least a chosen minimum support. Five items make 31 itemsets, and we could count
# them all. The fleet's 27 items (24 levels and three hazards) make over a hundred million.
#
# One observation saves us. **Adding an item to a set can never raise its support.** If *night, wet*
# is too rare, then so is *night, wet, radio*, and we know that *a priori*, without counting. So
# work upwards from single items, and count a set only if everything one item smaller inside it was
# frequent. The rest are **pruned**.


# %%
def fates_at(min_support):
    fates = {(): "frequent"}
    for size in range(1, len(items) + 1):
        for itemset in combinations(items, size):
            if any(fates[subset] != "frequent" for subset in combinations(itemset, size - 1)):
                fates[itemset] = "pruned"
            elif tiny[list(itemset)].all(axis=1).mean() >= min_support:
                fates[itemset] = "frequent"
            else:
                fates[itemset] = "counted, too rare"
    del fates[()]
    return fates


# %% [markdown]
# Drawn in rows by size, with each set linked to its subsets, the itemsets form a **lattice**.
#
# **Predict first.** *Wet* is in four transactions. When the minimum support rises from 0.4 to 0.5,
# it stops being frequent. How many of the 31 itemsets does that one fact rule out?

# %%
fig, ax = plt.subplots(figsize=(8, 3.8))
places = lattice_axes(ax, items)


@explore(
    ax,
    alt="The lattice of 31 itemsets, each marked as frequent, counted but too rare, or pruned.",
    min_support=[0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.9],
)
def draw_lattice(ax, min_support=0.3):
    fates = fates_at(min_support)
    draw_fates(ax, places, fates)
    frequent, pruned = (list(fates.values()).count(fate) for fate in ("frequent", "pruned"))
    ax.set_title(f"Apriori counts {31 - pruned} of 31 itemsets, and finds {frequent} frequent")


# %% [markdown]
# One rare item rules out all 16 sets that hold it: about half of the lattice. Only *wet* itself has
# to be counted. At 0.3, look at the orange squares in the second row. Every set below them that
# holds one of those pairs is crossed out, and was never counted.
#
# ### Exercise 3: prune
#
# The sets that might be frequent at the next level are called **candidates**. Here `candidates` and
# `frequent` are lists of sorted tuples, and the candidates are one item longer. Return the list of
# candidates that are worth counting, in the order given.


# %%
def survivors(candidates, frequent):
    """The candidates that cannot be ruled out without counting."""
    ...


lesson.check(survivors)

# %% [markdown]
# Our loop still *visits* all 31 sets. The real algorithm does not even do that. It builds its
# candidates by **joining** frequent sets that differ only in their last item: HN and HS make HNS.
# Then it prunes them, counts what is left, and repeats until no candidate remains. Read the `while`
# loop below for those three moves; `pack` and `count_in_parts` belong to the next section.

# %%
show_source(apriori, prune)

# %% [markdown]
# The result is the table that the library mlxtend uses, so `strong_rules` can hand it to mlxtend's
# `association_rules`. That splits each itemset into two sides in every possible way, and keeps the
# **strong** rules: those with at least a minimum confidence.

# %%
readable(strong_rules(apriori(tiny, min_support=0.4), min_confidence=0.75))

# %% [markdown]
# ## Counting with bits
#
# Nearly all of Apriori's time goes on counting. A column of the table is a string of ones and
# zeros, and so is a whole number written in binary. The operator `&` keeps a 1 only where both
# numbers have one, which marks the transactions that hold both items.

# %%
hurried, night = 0b1111100000, 0b1101010010  # two columns of the tiny table, read downwards
both = hurried & night
print(f"{both:010b} has {both.bit_count()} ones, so the support is {both.bit_count() / 10}")

# %% [markdown]
# ### Exercise 4: count the holders
#
# `words` is a list of Python integers, one for each item of an itemset. There may be any number.


# %%
def count_holders(words):
    """How many transactions hold all of the items."""
    ...


lesson.check(count_holders)

# %% [markdown]
# A processor does `&` on a 64-bit **word** in one step, and counts its ones in another. So the
# package packs each column into words, and handles 64 transactions at a time.

# %%
show_source(count)

# %% [markdown]
# Let us race it against mlxtend's own Apriori, on a quarter of the fleet. We ask mlxtend for
# `low_memory`, because by default it can demand gigabytes for a table like this.

# %%
quarter = onehot.iloc[::4]
start = time.process_time()
ours = apriori(quarter, 0.1)
middle = time.process_time()
theirs = mlxtend.frequent_patterns.apriori(quarter, 0.1, use_colnames=True, low_memory=True)
end = time.process_time()
print(f"{len(ours):,} itemsets; the same table: {ours.equals(theirs)}")
print(f"ours {middle - start:.3f} s, mlxtend {end - middle:.3f} s")

# %% [markdown]
# ### In parallel
#
# The paper calls its Apriori *parallel*, without saying how. Counts add up, so one way is to deal
# the transactions into **partitions**, count the same candidates in each, and sum. The answer
# cannot differ.

# %%
apriori(quarter, 0.1, partitions=4).equals(ours)

# %% [markdown]
# The partitions go to threads, through the library joblib. With Dask installed, the same call runs
# on a cluster of computers, though a table as small as ours is counted sooner than it is sent.
#
# ```python
# with dask.distributed.Client(address), joblib.parallel_config(backend="dask"):
#     itemsets = apriori(onehot, 0.1, partitions=4)
# ```
#
# ### When pruning cannot help
#
# If 40 items nearly always occur together, then a million million itemsets really are frequent, and
# no computer will list them. The package sees the flood coming a level ahead, and refuses.

# %%
try:
    apriori(pd.DataFrame(np.ones((1000, 40), bool)))
except ValueError as refusal:
    print(refusal)

# %% [markdown]
# ## Mining the fleet, the paper's way
#
# The paper makes a transaction of each *abnormal* record, and looks for rules with 35% support and
# 85% confidence. These are the ones that involve a hazard.

# %%
readable(paper_rules(fleet))

# %% [markdown]
# They blame calm air, as our first figure did, and now we can see why: the lift is 1. A right-hand
# side that is true nine times in ten passes 85% confidence after *any* left-hand side. And having
# thrown away the normal records, we cannot see what is *different* about the abnormal ones. Put
# them back.

# %%
shares = pd.DataFrame({"all": onehot.mean(), "abnormal": abnormal.mean()}).drop(fleet.hazards)
raised = shares[shares["abnormal"] > 1.15 * shares["all"]]

fig, ax = plt.subplots(figsize=(8, 4))
ax.axline((0, 0), slope=1, color=COLOURS["grey"], linewidth=1, label="lift 1")
ax.scatter(shares["all"], shares["abnormal"], color=COLOURS["grey"], s=20)
ax.scatter(raised["all"], raised["abnormal"], color=COLOURS["red"], label="\n".join(raised.index))
ax.annotate("wind=calm", shares.loc["wind=calm"], xytext=(6, -10), textcoords="offset points")
ax.set(xlabel="share of all records", ylabel="share of abnormal records", xlim=(0, 1), ylim=(0, 1))
ax.set_title("Calm air is common everywhere; five other items are commoner in abnormal records")
ax.legend(loc="upper left")
show(fig, "Each item's share of abnormal against all records. Five lie well above the diagonal.")

# %% [markdown]
# ## Mining all the records
#
# So we mine every record, and keep the rules that lead from one or two factors to a hazard. A
# hazard is rare, so the minimum support has to be low: a rule can never have more support than its
# hazard.

# %%
rules = hazard_rules(fleet, min_support=0.02)
named_rules = readable(rules)
named_rules[["support", "confidence", "lift"]].head(9)

# %% [markdown]
# These are the highest lifts among several hundred rules, and the last rows show a new problem.
# If *hurried → speeding* has a lift over 2, then so has *hurried, over 40 → speeding*. The driver's
# age is a **free rider**: it travels in a good rule and adds nothing.
#
# To catch free riders, leave out each factor in turn and see whether the confidence falls. We call
# a rule's confidence, divided by that of the best such shorter rule, its **gain** (no relation of
# the gain fault). A free rider holds the gain near 1. For a rule with one factor, leaving it out
# gives the base rate, so its gain is simply its lift.
#
# **Predict first.** How many of these rules will pass the paper's 35% and 85%? And if you want to
# be rid of the free riders, which slider will do it?

# %%
fig, (left, right) = plt.subplots(1, 2, figsize=(8, 3.6), width_ratios=[2, 3])
left.scatter(rules["support"], rules["confidence"], s=6, color=COLOURS["grey"], alpha=0.4)
left.plot(0.35, 0.85, "*", color=COLOURS["red"], markersize=10)
left.text(0.35, 0.89, "the paper's thresholds", color=COLOURS["red"], ha="right")
left.set(xlabel="support", ylabel="confidence", xlim=(0, 0.38), ylim=(0, 1))
right.set(xlabel="lift", xlim=(0, 5), ylabel="rule", ylim=(5.6, -0.9), yticks=[])


@explore(
    [left, right],
    alt="Left: rules by support and confidence, blue if they pass. Right: the six best lifts.",
    min_support=[0.02, 0.04, 0.06, 0.08, 0.1, 0.15, 0.2, 0.35],
    min_confidence=(0.0, 0.85, 0.05),
    min_gain=(0.0, 2.5, 0.1),
)
def draw_rules(left, right, min_support=0.02, min_confidence=0.3, min_gain=0.0):
    minimums = [min_support, min_confidence, min_gain]
    passing = (rules[["support", "confidence", "gain"]] >= minimums).all(axis=1).to_numpy()
    kept, factors = named_rules[passing], factors_named(rules[passing], fleet)
    left.scatter(kept["support"], kept["confidence"], s=10, color=COLOURS["blue"])
    corner = [min_support, min_support, 1], [1, min_confidence, min_confidence]
    left.plot(*corner, "--", color=COLOURS["black"], linewidth=1)
    left.set_title(f"{len(kept)} of {len(rules)} rules pass")
    right.barh(range(len(kept[:6])), kept["lift"][:6], height=0.3, color=COLOURS["blue"])
    for row, name in enumerate(kept.index[:6]):
        right.text(0.05, row - 0.25, name, size=9)
    advice = "No rule is left: lower a slider"
    right.set_title(f"They name {len(factors)} of 12 factors" if factors else advice)


# %% [markdown]
# The paper's thresholds, the red star, lie far from every rule. Raise the confidence far enough and
# the free riders do go, but so does every one-factor rule, and every rule for speeding, the rarest
# hazard. The gain does not depend on how common a hazard is.
#
# Set the confidence to 0 and the gain to 1.5: about a dozen rules remain, and they name five
# factors. That is our method, and it is time to look up which factors were planted.

# %%
show_source(main_factors)
print("mined:  ", main_factors(fleet))
print("planted:", fleet.planted)

# %% [markdown]
# ## Was that luck?
#
# We compare four ways of naming the factors. The obvious baseline is a **chi-squared test**, which
# asks whether a hazard's rate differs between a factor's levels by more than chance would explain.
# The strongest simple one needs no Apriori at all: name each single factor with a lift of at least
# 1.5. The table counts the factors that each way names; `exactly right` is 1 if they are the
# planted five and no other.

# %%
factor_recovery(fleet)

# %% [markdown]
# The stored scores cover ten fleets, two for each of five seeds.

# %%
score_summary("factors_recovered")

# %% [markdown]
# Rules with gain find the five planted factors and nothing else. So does the lift of single
# factors, because each planted cause here acts by itself. Longer rules add something else: they
# show *which combinations* are worst, and they would find a cause that acts only in company.
#
# The chi-squared test names almost everything. It takes the 400,000 records for independent trials,
# but they come from just 96 drivers. If the older ones happen to be a little hastier, the test
# counts that accident thousands of times over.
#
# ## Where the mining breaks
#
# ### Weak causes and small fleets
#
# The simulator can scale down every planted effect, or run fewer vehicles. These are stored scores
# again, for ten fleets a point.

# %%
limits = mean_scores("factors_limits")
weaker = limits.filter(like="strength", axis=0).rename(lambda name: float(name.split()[1]))
smaller = limits.filter(like="vehicles", axis=0).rename(lambda name: int(name.split()[0]))
smaller.loc[96] = weaker.loc[1.0]

fig, (left, right) = plt.subplots(1, 2, sharey=True)
for ax, table in [(left, weaker), (right, smaller)]:
    ax.plot(table["planted found"], "o-", color=COLOURS["blue"], label="planted, of 5")
    ax.plot(table["irrelevant named"], "s-", color=COLOURS["red"], label="irrelevant, of 7")
left.set(xlabel="strength of the causes", ylabel="factors named", title="Weak causes are missed")
right.set(xlabel="vehicles", xticks=smaller.index, title="Small fleets give false causes")
right.legend(loc="center right")
show(fig, "Planted factors are lost below half strength; irrelevant ones appear in small fleets.")

# %% [markdown]
# A threshold on gain is a decision about how big an effect is worth naming, so weaker causes go
# unreported. Lowering it is safe only if the fleet is large. With a dozen vehicles there are still
# 50,000 records, but one hasty driver is enough to incriminate a whole age group. **Count the
# drivers, not the rows.**
#
# ### A rule is not a cause
#
# Our simulator is kind: its factors are independent, and its hazards are the truth. Take those
# gifts away, one at a time. First add a factor that does nothing but *goes with* a cause, as
# headlights go with night. Then judge fatigue as a real fleet must, by a camera, which strong wind
# shakes.

# %%
records = fleet.records
forgetful = np.random.default_rng(0).random(len(records)) < 0.1
lit = records.assign(headlights=(records["light"] == "night") ^ forgetful)
with_headlights = replace(fleet, records=lit, factors=[*fleet.factors, "headlights"])

sleepy = records["eye closure"] > records["eye closure"].quantile(0.9)
by_camera = replace(fleet, records=records.assign(fatigue=sleepy))

for name, changed in [("with headlights", with_headlights), ("by camera", by_camera)]:
    print(f"{name}, also named:", set(main_factors(changed)) - set(fleet.planted))

# %% [markdown]
# Both are true associations, and more data would only confirm them. But switching off the
# headlights will wake nobody up, and the wind tires only the camera. Mining gives you suspects; it
# takes knowledge of the road, or an experiment, to convict one.
#
# ## Real driving: the 100-Car study
#
# Here the factors are the driver's age and gender, the road's surface, the traffic, a junction, the
# light, the weather, and the *decision*: whether the study's analysts judged the manoeuvre safe and
# legal. First the paper's way, then ours.

# %%
real = fetched(hundred_car)
if real is not None:
    strong = paper_rules(real)
    print(f"the paper's way: {len(strong)} rules, with lifts up to {strong['lift'].max():.2f}")
    print("they name:", factors_named(strong, real))

    real_rules = readable(hazard_rules(real)).query("gain >= 1.5")
    fig, ax = plt.subplots(figsize=(8, 2.6))
    bars = ax.barh(real_rules.index, real_rules["lift"], color=COLOURS["blue"])
    ax.bar_label(bars, [f"confidence {c:.0%}" for c in real_rules["confidence"]], padding=3)
    ax.axvline(1, color=COLOURS["black"], linestyle="--", linewidth=1)
    ax.set(xlabel="lift", ylabel="rule", xlim=(0, 10.5))
    ax.invert_yaxis()
    fig.suptitle("Real rules have good lifts, but none is right even half of the time")
    show(fig, "The 100-Car rules with a gain of 1.5: four lead to speeding and one to fatigue.")

# %% [markdown]
# The paper's way blames dry roads, dry weather and proper driving: the commonest levels again. Our
# rules are more believable. Drivers are drowsier at night, and they speed when the road is free.
#
# But distrust the two best. The analysts judged a manoeuvre *after* seeing it, and speeding is one
# reason to call it unsafe or illegal, so that factor partly restates the hazard. Remember too that
# every one of these trips ended in a crash or a near-crash, so the base rates are not those of
# everyday driving.
#
# Real data have no list of planted factors to look up. What we can do is to mine half of the
# vehicles and check the rules on the other half. These are the stored scores over five such splits.
# The middle row applies the paper's thresholds to rules that end in a hazard, and finds none.

# %%
score_summary("rules_hundred_car")

# %% [markdown]
# The rules with gain keep much of their lift on drivers that they have not seen. Expect them to
# lose some, since we picked the best of many and part of being best is luck.
#
# ## The paper and our measurements
#
# | The paper says | We measure | Why they may differ |
# | --- | --- | --- |
# | Mine the abnormal records at 35% support and 85% confidence. | The rules name the commonest levels, with lifts near 1, on both fleets. | Confidence ignores the base rate. The paper reports no lift, and its data may be far more lopsided than ours. |
# | The main factors are vehicle condition, weather, day or night, driving time and the driver's decision. | We planted those five, and rules with gain recover them. Of the three that 100-Car records, light and decision are named, and weather is not. | Recovering them tests the method, not the paper's list. |
# | Apriori runs in parallel. | Partitions give the same answer. One core is enough for the fleet. | The paper gives no design and no timing. |
#
# Transactions, the two thresholds and Apriori are the paper's. Mining all the records, lift, gain
# and its threshold of 1.5, the packed bits and the partitions are our choices.
#
# ## Summary
#
# - Support says how common a rule is, confidence how reliable, and lift whether it is news.
# - A set cannot be more frequent than its subsets. Apriori prunes by that, level by level.
# - Keep the normal records: without them there is no base rate.
# - Ask what each item adds to a rule, and check the rule on other vehicles.
# - An association can come from a look-alike, a disturbed sensor or the way the labels were made.
#
# ## Open task: causes among look-alikes
#
# This task has no published solution. `onehot` has 20,000 transactions of 24 items, and `hazard`
# says in which of them a hazard occurred. Five rules cause it, each with two or three items. But
# every item in them has a look-alike, as night had its headlights. Return the five, as lists of
# column numbers: `[[3, 17], [0, 5, 9], ...]`.
#
# A rule counts only if it is exactly right, and the error is 1 − F1 over the rules. The baseline is
# this lesson's method: it returns every rule of up to three items with a gain of at least 1.5,
# look-alikes and all. Matching its error earns half marks, and halving it earns full marks. Ask
# what is left of a look-alike's lift among the transactions that a better rule does not cover.

# %%
STUDENT = "your id"
case = lesson.task.example(STUDENT)  # to practise on: case.inputs and case.truth


def find_causes(onehot, hazard):
    """The rules that cause the hazard, each as a list of column numbers."""
    ...


lesson.check(find_causes, STUDENT)

# %% [markdown]
# ## References
#
# - Zhang Hong and Lü Yuejing, a paper in Chinese on detecting anomalies in vehicular ad-hoc
#   networks by data mining. We could not confirm its title, journal or year.
# - R. Agrawal and R. Srikant, "Fast algorithms for mining association rules", *VLDB*, 1994:
#   Apriori.
# - S. Raschka, "MLxtend", *Journal of Open Source Software* 3(24), 2018.
# - The 100-Car Naturalistic Driving Study, Virginia Tech Transportation Institute,
#   doi:10.15787/VTT1/CEU6RB. Its events were coded by the institute's analysts.
