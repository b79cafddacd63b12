# %% [markdown]
# # 02 · Prototypical networks
#
# A detector says that something is wrong. Whoever has to drive out to the station wants to know
# *what*: a stuck sensor needs a restart, a drifting one a calibration. But labelled faults are
# scarce. A maintenance log may hold five examples of a kind, or one, and next month there will be a
# kind that nobody has seen.
#
# Classifying things from so few examples is called **few-shot learning**. The second step of the
# paper by Yan and others (2022) does it with a prototypical network, and so shall we.
#
# **You will be able to** classify by prototypes, train an encoder in episodes, explain a
# convolution, and test a few-shot method on classes that it has never met.
#
# **You need** [lesson 01](01_cross_correlation.ipynb), and the [torch primer](torch_primer.ipynb)
# if you have not trained a neural network before. **It takes** about two hours, and runs offline on
# the real Vlinder network, with injected faults.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.manifold import TSNE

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
from wsnlab.lessons.prototypical_networks import (
    CHANNELS,
    CLASSES,
    Windows,
    as_tensor,
    draw_windows,
    few_shot,
    probability_axes,
    probability_bars,
    residual_view,
    split_by_time,
)
from wsnlab.methods import prototypes as proto
from wsnlab.methods.seeding import seeded

lesson = start_lesson("02")

# %% [markdown]
# We use the windows of lesson 01: 64 steps, with a fault of 2 to 6 °C that starts between steps 8
# and 31. Those from the earlier days are for training, those from the later days for testing.

# %%
vlinder = wsnlab.load("vlinder")
split = split_by_time(vlinder)
earlier = draw_windows(split, split.train, count=800, seed=0)
later = draw_windows(split, split.test, count=300, seed=1)

fig, axes = plt.subplots(2, 3, figsize=(8, 4), sharex=True)
for row, (ax, kind) in enumerate(zip(axes.flat, CLASSES, strict=True)):
    ax.plot(later.estimate[row, 0], color=COLOURS["black"], linestyle=":")
    ax.plot(later.own[row, 0], color=COLOURS[kind])
    ax.set_title(kind)
fig.supxlabel("step", fontsize=10)
fig.supylabel("temperature (°C)", fontsize=10)
fig.suptitle("One example of each class: the weather differs as much as the faults do")
show(fig, "Six windows, one of each class, each beside the estimate from its neighbours.")

# %% [markdown]
# The dotted line is what the station should read, estimated as a weighted sum of its twelve nearest
# neighbours. (Lesson 03 shows how the weights are found.) Given only these six pictures, you could
# probably classify a seventh. How might a program?
#
# ## Prototypes, by hand
#
# Suppose that each window were just two numbers, a point in a plane, and that we had two labelled
# examples of each of three classes. The labelled examples are called the **support**. A point that
# we are asked to classify is a **query**.

# %%
support = np.array(
    [
        [[-1, 0], [1, 0]],  # normal
        [[3, 1], [5, -1]],  # offset
        [[-1, 2], [1, 4]],  # noise
    ]
)
centres = support.mean(axis=1)
centres

# %% [markdown]
# Each class's mean is its **prototype**: here (0, 0), (4, 0) and (0, 3). A query gets the class of
# the nearest one. The query (4, 3) lies at distances 5, 3 and 4 from them, so it is an offset.
#
# To say how sure we are, negate the distances, so that nearer means larger, and pass them through
# the primer's softmax: take the exponential of each, then divide by their sum.

# %%
weights = np.exp(-np.array([5, 3, 4]))
(weights / weights.sum()).round(2)

# %% [markdown]
# ### Exercise 1: prototypes from a list
#
# Real examples seldom come sorted, or equally many of each class. `points` has a row for each
# example, and `labels` gives its class as 0, 1, 2 and so on. Every class occurs at least once.


# %%
def class_means(points, labels):
    """An array with a row for each class, in order: the mean of that class's points."""
    ...


lesson.check(class_means)

# %% [markdown]
# ### Exercise 2: from distances to probabilities
#
# `query` is one point, and `centres` has a row for each prototype. Use the ordinary, straight-line
# (Euclidean) distance.


# %%
def class_probabilities(query, centres):
    """One probability for each class: the softmax of minus the distances."""
    ...


lesson.check(class_probabilities)

# %% [markdown]
# Windows are not points in a plane, so we need a function $f$, the **encoder**, that turns a window
# $w$ into a point $f(w)$, its **embedding**. With $S_k$ for the support of class $k$, the prototype
# $c_k$ and the probability that a query $w$ belongs to that class are
#
# $$
# c_k = \frac{1}{|S_k|} \sum_{s \in S_k} f(s),
# \qquad
# p(k \mid w) = \frac{\exp(-\lVert f(w) - c_k \rVert)}{\sum_j \exp(-\lVert f(w) - c_j \rVert)},
# $$
#
# where $|S_k|$ is the number of examples, $\lVert \cdot \rVert$ is the Euclidean length, and $j$
# runs over the classes. In torch, `cdist` gives all the distances at once.

# %%
show_source(proto.prototypes, proto.log_probabilities)

# %% [markdown]
# **Predict first.** Where is a query equally likely to be of all three classes? And if you move it
# far away from *all* the prototypes, will the classifier become less sure?

# %%
three = ["normal", "offset", "noise"]
fig, (left, right) = plt.subplots(1, 2, figsize=(8, 3.4))
for kind, points, centre in zip(three, support, centres, strict=True):
    left.scatter(*points.T, color=COLOURS[kind], s=15)
    left.scatter(*centre, color=COLOURS[kind], marker="*", s=180)
left.set(xlabel="first number", ylabel="second number", xlim=(-7, 13), ylim=(-7, 9), aspect=1)
probability_axes(right, three)


@explore(
    [left, right],
    alt="Left: three prototypes, each joined to a query. Right: the query's three probabilities.",
    across=(-6.0, 12.0, 0.5),
    up=(-6.0, 8.0, 0.5),
)
def draw_query(left, right, across=4.0, up=3.0):
    query = np.array([[across, up]])
    for kind, centre in zip(three, centres, strict=True):
        left.plot([across, centre[0]], [up, centre[1]], color=COLOURS[kind], linewidth=1)
    left.plot(across, up, "o", color=COLOURS["black"])
    left.set_title(
        f"The nearest prototype is {np.linalg.norm(query - centres, axis=1).min():.1f} away"
    )
    probability_bars(
        right, three, proto.log_probabilities(as_tensor(query), as_tensor(centres))[0].exp()
    )


# %% [markdown]
# At (2, 1.5) all three distances are equal, and so are the probabilities. Now go to the far right.
# The query is nothing like any example, yet the classifier is almost certain. A softmax sees only
# the *differences* between the distances. It has no way to say "none of these".
#
# ## Learning in episodes
#
# Everything depends on the encoder. It has to put windows of one class close together, whatever the
# weather. We train it on the very task that it will face. One **episode** is:
#
# 1. Draw a few windows of each class as the support. Their number is the number of **shots**.
# 2. Draw some more of each class as queries.
# 3. Embed them all, form the prototypes, and work out each query's probabilities.
# 4. Adjust the encoder so that the true classes become more probable.
#
# With six classes and five shots, we speak of a *six-way, five-shot* episode. The loss is the
# primer's cross-entropy, averaged over the set $Q$ of queries $w$, with their true classes $y$:
#
# $$
# L = -\frac{1}{|Q|} \sum_{(w, y) \in Q} \log p(y \mid w).
# $$
#
# Our query above, if it really is an offset, contributes $-\log 0.67 \approx 0.4$.
#
# In the code, `diagonal` picks out each query's log probability for its own class. The loop is the
# primer's, with an episode in place of a batch, and a learning rate that falls to zero as training
# ends.

# %%
show_source(proto.episode_loss, proto.train)

# %% [markdown]
# Notice what is missing: there is no layer with an output for each class. The classes enter only
# through the support. To add one later, we just show the network some examples of it.
#
# ### Exercise 3: score an episode
#
# `embedded` is a NumPy array, class by example by dimension. The first `shots` examples of each
# class are its support, and all the others are queries.


# %%
def episode_accuracy(embedded, shots):
    """The share of queries whose nearest prototype is that of their own class."""
    ...


lesson.check(episode_accuracy)

# %% [markdown]
# ## The encoder
#
# ### Convolution
#
# A jump is a jump whether it comes at step 10 or step 30, and we do not want to learn it anew at
# each step. So we take a few weights, called a **filter**, and slide them along the window. At each
# position we multiply and add. That is a **convolution**. You have met it already: it is lesson
# 01's cross-correlation, with a short pattern in place of the neighbour and no normalising.

# %%
signal = np.array([0, 0, 0, 3, 3, 3, 3, 3])
rise = np.array([-1, 0, 1])  # a filter that answers to a rise
print("at the start:   ", signal[0:3] @ rise)
print("one step along: ", signal[1:4] @ rise)

# %% [markdown]
# Sliding on gives 0, 3, 3, 0, 0, 0: the filter lights up at the jump. Two more operations follow.
# **Max pooling** keeps the larger of each pair of values, here 3, 3, 0, which halves the length and
# makes the exact position matter less. Then a ReLU replaces anything negative by 0.
#
# ### Exercise 4: filter, pool, rectify
#
# Do all three in NumPy, with the filter only at positions where it fits entirely. You may assume
# that the number of positions is even. For the example above, return `[3, 3, 0]`.


# %%
def filter_and_pool(signal, weights):
    """Slide `weights` along `signal`, keep the larger of each pair, and set negatives to 0."""
    ...


lesson.check(filter_and_pool)

# %% [markdown]
# The paper's encoder stacks **blocks** of these operations. Each of ours has 16 filters, whose
# weights are learnt. A filter reads several series at once, called **channels**, and its output is
# one channel for the next block. **Batch normalisation** shifts and scales each channel to a steady
# mean and spread, which makes training quicker.
#
# Torch has a layer for each operation. `padding` adds a zero at each end, so that the filter fits
# at every step.

# %%
show_source(proto.block, proto.BlockEncoder)

# %% [markdown]
# Four blocks take 64 steps down to 4. With 16 channels, an embedding has 64 numbers.
#
# ### What the encoder gets to see
#
# The paper describes a window by three features of its correlation curve. Lesson 01 showed how much
# they lose. So we shall compare three **views**, three ways of presenting a window to a model:
# those features, the whole curve, and these six channels.
#
# | Channel | What it holds at each step |
# | --- | --- |
# | residual | the reading minus the neighbours' estimate |
# | growth | the residual minus its level at the start of the window |
# | change | the reading minus the one before |
# | volatility | the size of that change, on a logarithmic scale |
# | weather | how far the neighbours' estimate has moved since the start |
# | curve | lesson 01's correlation curve, with a lag in place of each step |
#
# Too warm and too cold are the same kind of fault, so a window whose growth ends below zero is
# turned upside down (`up`, in the code). The divisions only bring the channels to a similar size.

# %%
show_source(residual_view)

# %%
known, new = as_tensor(residual_view(earlier)), as_tensor(residual_view(later))

fig, axes = plt.subplots(2, 3, figsize=(8, 3.8), sharex=True, sharey=True)
for ax, kind, windows in zip(axes.flat, CLASSES, new, strict=True):
    image = ax.imshow(windows[0], cmap="RdBu_r", vmin=-2, vmax=2, aspect="auto")
    ax.set(title=kind, yticks=range(6), yticklabels=CHANNELS)
fig.colorbar(image, ax=axes, label="scaled value")
fig.supxlabel("step (for the curve: lag + 31)", fontsize=10)
fig.suptitle("The six opening windows as the encoder sees them: each fault leaves its own mark")
show(fig, "Six heat maps of six channels by 64 steps, one for each class of window.")

# %% [markdown]
# An offset is a sudden band in *growth*, and a drift a gradual one. A stuck sensor is a solid blue
# band in *volatility*. A spike is a single blip in *change*, and noise is many.
#
# ## Train it
#
# `known` holds the training windows and `new` the test windows, each as class by example by channel
# by step. We embed the test windows once before training, for comparison.

# %%
with seeded(0):
    encoder = proto.BlockEncoder(channels=6)
untrained = proto.embed(encoder, new)
losses = proto.train(encoder, known, episodes=400)
embedded = proto.embed(encoder, new)

fig, ax = plt.subplots(figsize=(8, 2.6))
ax.plot(losses, color=COLOURS["blue"], linewidth=0.7)
ax.axhline(np.log(6), color=COLOURS["black"], linestyle="--", label="guessing: log 6")
ax.set(xlabel="episode", ylabel="loss", title="Most of the learning takes under 100 episodes")
ax.legend(loc="center right")
show(fig, "The loss of each episode. It falls steeply at first, then jitters at a low level.")

# %% [markdown]
# The loss starts below guessing, because even random filters keep some of the differences between
# the classes. It jitters because every episode has other windows.
#
# What has the encoder learnt? We cannot draw 64 dimensions, so we use **t-SNE**, which lays points
# out on a page so that points that were close stay close. Read only who is next to whom; its axes
# and its long distances mean nothing.

# %%
fig, axes = plt.subplots(1, 2, figsize=(8, 3.6))
for ax, points, title in zip(axes, [untrained, embedded], ["Before", "After"], strict=True):
    flat = TSNE(max_iter=400, random_state=0).fit_transform(points[:, :60].flatten(0, 1).numpy())
    for kind, spots in zip(CLASSES, flat.reshape(6, 60, 2), strict=True):
        ax.scatter(*spots.T, s=9, color=COLOURS[kind], label=kind)
    ax.set(
        title=title, xlabel="t-SNE 1 (no unit)", ylabel="t-SNE 2 (no unit)", xticks=[], yticks=[]
    )
fig.legend(*ax.get_legend_handles_labels(), loc="outside right center", markerscale=2)
fig.suptitle("Training gathers the test windows by class; only drift and normal still touch")
show(fig, "Embeddings before training, with classes mixed, and after it, in six clusters.")

# %% [markdown]
# These are windows from days that the encoder never saw. When a class is one tight cluster, almost
# any member will do as its prototype.
#
# **Predict first.** How much will accuracy gain between one shot and five? Between five and twenty?

# %%
shot_counts = [1, 2, 3, 5, 10, 20]


def accuracy_by_shots(points):
    return [proto.confusion(points, shots, episodes=60).diagonal().mean() for shots in shot_counts]


fig, ax = plt.subplots(figsize=(8, 2.9))
ax.plot(shot_counts, accuracy_by_shots(embedded), marker="o", label="trained encoder")
ax.plot(shot_counts, accuracy_by_shots(untrained), marker="o", label="untrained encoder")
ax.axhline(1 / 6, color=COLOURS["black"], linestyle="--", label="guessing")
ax.set(xlabel="shots", ylabel="accuracy", ylim=(0, 1.05), xticks=shot_counts)
ax.set_title("After training, one example does more than twenty did before")
fig.legend(loc="outside right center")
show(fig, "Accuracy against shots: high from one shot when trained, and rising slowly when not.")

# %% [markdown]
# More shots steady a prototype, as more samples steady any mean, and the gain soon levels off. But
# do not forget the bill. It took thousands of labelled windows to make one shot enough. They were
# cheap only because we could inject the faults ourselves.
#
# ## The experiment
#
# Six methods face the same test windows.
#
# | Method | What it sees | How it decides |
# | --- | --- | --- |
# | three features | lesson 01's features | nearest prototype, with no encoder |
# | feature encoder | the same | prototypes after two dense layers: **the paper's model** |
# | curve encoder | the whole curve, with its slope and bend | prototypes after four blocks |
# | residual encoder | the six channels | the same: the model that we just trained |
# | forest on support | summaries of the six channels | a random forest grown on the support alone |
# | forest on all | the same | a random forest grown on all the training windows |
#
# The random forest is lesson 01's vote of decision trees. The one grown on all the windows has no
# use for a support, so shots make no difference to it.
#
# The first two columns below are accuracies. The others give the share of each class that is
# classified correctly, from five shots. This is the slowest cell of the lesson.

# %%
few_shot(vlinder, seed=0)

# %% [markdown]
# That was one seed. These are the stored results of five, as the mean ± the standard deviation.

# %%
score_summary("few_shot")[["1-shot", "5-shot"]]

# %% [markdown]
# Guessing scores 1/6. The paper's model does only about twice as well, because an encoder cannot
# recover what the three features threw away. The same training on a richer view does far better.
# **What a model sees matters more than how it learns.**
#
# The forests make the same point. With five shots and *no* earlier training, a forest on the good
# view beats both encoders on poorer ones. With all the training windows, it is even slightly better
# than our network. If the classes are fixed and you can inject as many examples as you like, you do
# not need prototypes. They earn their place when a new class turns up.
#
# ## Kinds never seen in training
#
# So far the test had new days but old classes, which is not really few-shot learning. Let us train
# a second encoder that never sees a drift or any noise, and then ask it to tell apart all six
# classes.

# %%
seen = [CLASSES.index(kind) for kind in ["normal", "spike", "offset", "stuck"]]
with seeded(0):
    narrow = proto.BlockEncoder(channels=6)
proto.train(narrow, known[seen], episodes=400)
encodings = {"all six classes": embedded, "no drift or noise": proto.embed(narrow, new)}

# %% [markdown]
# A **confusion matrix** has a row for each true class and a column for each predicted class, so
# right answers lie on its diagonal.
#
# **Predict first.** Which familiar class will drift be mistaken for? And noise? Will the old
# classes suffer too?

# %%
confusions = {
    (name, shots): pd.DataFrame(proto.confusion(points, shots, episodes=60), CLASSES, CLASSES)
    for name, points in encodings.items()
    for shots in shot_counts
}
fig, ax = plt.subplots(figsize=(6.5, 3.4))
ax.set(xlabel="predicted class", ylabel="true class")


@explore(
    ax,
    alt="A six by six confusion matrix. Most errors involve drift or noise.",
    trained_on=list(encodings),
    shots=shot_counts,
)
def draw_confusion(ax, trained_on="no drift or noise", shots=1):
    shares = confusions[trained_on, shots]
    share_table(ax, shares)
    ax.set_title(f"{shots}-shot accuracy is {np.diag(shares).mean():.2f}, trained on {trained_on}")


# %% [markdown]
# From one shot, drift is mixed up with normal windows and offsets, and noise with spikes. The
# encoder was never asked to keep them apart, and a poor prototype steals queries from the old
# classes too. With five shots much of that confusion clears, though no weight has been retrained.
#
# Here are the stored results of five seeds. The last two columns are for the withheld kinds alone,
# from five shots.

# %%
score_summary("few_shot_withheld")[["1-shot", "5-shot", "drift", "noise"]]

# %% [markdown]
# The forest on all the training windows cannot predict a class that it has never met; it would have
# to be grown again. The forest on the support can, and from five shots it is only a little behind
# the residual encoder. From one shot it is far behind. That gap is what training in episodes buys.
#
# The paper counts real events as abnormal states too. In one more stored run, a smooth regional
# warming or cooling is a seventh class. The three features, poor at faults, are fair at this one: a
# shape that both stations share is just what a correlation responds to.

# %%
score_summary("few_shot_event")[["1-shot", "5-shot", "normal", "event"]]

# %% [markdown]
# ## Where it breaks
#
# Every fault so far was at least 2 °C in size and began in the first half of its window. Below you
# can inject others in a healthy test window. The first encoder classifies it, from five shots.
#
# **Predict first.** What will it call an offset of 0.5 °C? One that starts at step 0, or at step
# 56? And a *wobble*, a kind of fault for which there is no prototype?

# %%
five_shot = proto.prototypes(embedded[:, 1:6])
calm = Windows(*(series[:1, :1] for series in later))  # the normal window of the first figure

fig, (left, right) = plt.subplots(1, 2, figsize=(8, 3.2))
left.plot(calm.estimate[0, 0], color=COLOURS["black"], linestyle=":")
left.set(xlabel="step", ylabel="temperature (°C)", ylim=(calm.own.min() - 3, calm.own.max() + 7))
probability_axes(right, CLASSES)


@explore(
    [left, right],
    alt="Left: a window with an injected fault. Right: the probability given to each class.",
    kind=["wobble", *CLASSES[1:]],
    size=(0.0, 6.0, 0.25),
    onset=(0, 60, 4),
)
def draw_classes(left, right, kind="wobble", size=4.0, onset=16):
    own = calm.own[0, 0].copy()
    span = slice(onset, onset + 1 if kind == "spike" else None)
    if kind == "wobble":
        own[span] += size * np.sin(np.arange(64 - onset) / 2)
    else:
        own[span] = wsnlab.faults.distort(own[span], kind, size, np.random.default_rng(0))
    point = proto.embed(encoder, as_tensor(residual_view(calm._replace(own=own[None, None]))))[0]
    left.plot(own, color=COLOURS.get(kind, COLOURS["unknown"]))
    left.set_title(f"{kind.capitalize()} from step {onset}")
    probability_bars(right, CLASSES, proto.log_probabilities(point, five_shot)[0].exp())


# %% [markdown]
# A small offset passes as normal, a very late one is called a drift, and one from step 0 leaves the
# encoder unsure. It learnt our recipe for faults, limits included. The wobble is put in a familiar
# class, as we feared when we dragged the query away from the prototypes.
#
# A real system should also look at the distance itself, and answer "unknown" when it is large.
#
# There is a quieter problem too. In an episode, five windows in six are faulty. In a working
# network, perhaps one in a hundred is. Call any class but "normal" an alarm. What share of the
# alarms would then be real? That is lesson 00's precision: the faulty 1% times the recall, over
# that plus the healthy 99% times the false alarm rate.

# %%
confusion = confusions["all six classes", 5]
false_alarms = 1 - confusion.loc["normal", "normal"]
recall = 1 - confusion["normal"].drop("normal").mean()
precision = 0.01 * recall / (0.01 * recall + 0.99 * false_alarms)
print(f"recall {recall:.2f}, false alarm rate {false_alarms:.2f}, precision {precision:.2f}")

# %% [markdown]
# Most alarms would be false, from the same model that scored so well above. Accuracy on balanced
# episodes measures *classification*. To *detect*, we must set a threshold on data with a realistic
# share of faults, as [lesson 03](03_rbf_correction.ipynb) does.
#
# ## The paper and our measurements
#
# | The paper says | We measure | Why they may differ |
# | --- | --- | --- |
# | A prototypical network on three correlation features detects abnormal states. | It is right on about a third of our windows. With the residual in view, the same method is right on nearly all. | The paper gives no score for this step, and its features and faults may not be ours. |
# | One or a few labelled samples are enough. | They are, even for new kinds, once an encoder has been trained on thousands. | The few samples are the support; the encoder needs data of its own. |
# | The encoder is a stack of convolution blocks. | We use dense layers for the three features, and blocks for the series. | Three numbers give a filter nothing to slide along. |
#
# **Ours, not the paper's:** the classes, the layer sizes, the curve and residual encoders, both
# forests and the test on withheld kinds. Like the paper we use the distance; Snell and others, who
# devised the method, use its square.
#
# ## Summary
#
# - A prototype is a class's mean embedding. A softmax over minus the distances gives probabilities.
# - Episodes train the encoder on the task that it will face, with no weights tied to any class.
# - The view decides most: no encoder can restore what its input has lost.
# - Test on withheld classes, compare with a forest, and remember that episodes are balanced while
#   the world is not.
#
# ## Open task: a new maintenance log
#
# This task has no published solution. Your student id picks six classes, of which three are kinds
# of fault that this course never shows you. `support` is class by shot by 2 by step, with five
# shots; its two series are the sensor's readings and the estimate from its neighbours, on a
# simulated network. `queries` is window by 2 by step. Return a class number for each query.
#
# The baseline uses prototypes on four summary numbers. The error is the share of unseen queries
# classified wrongly: matching the baseline's earns half marks, and halving it earns full marks.
# Plot the support first. You may design a better view, or train an encoder on faults of your own
# invention.

# %%
STUDENT = "your id"
case = lesson.task.example(STUDENT)  # to practise on: case.inputs and case.truth


def name_windows(support, queries):
    """For each query, the number of the class in `support` that it belongs to."""
    ...


lesson.check(name_windows, STUDENT)

# %% [markdown]
# ## References
#
# - Yan Min, Ruan Xiuqin, Zhao Yang and Zheng Hongtao, 基于小样本学习的物联网异常状态修正算法
#   (correcting abnormal states in the Internet of Things by few-shot learning), *Computer
#   Simulation*, 2022, no. 8. Sections 2.2 and 2.3 are this lesson's.
# - J. Snell, K. Swersky and R. Zemel, "Prototypical networks for few-shot learning", 2017,
#   arXiv:1703.05175.
