# %% [markdown]
# # A primer on torch
#
# A station suddenly reads 4 °C too high. Is that a spike, or has it been off for a while? You could
# write a rule for that in a minute, which makes it a good first job for a neural network: we can
# check everything that it learns by eye.
#
# A **neural network** is a formula with many adjustable numbers, which are tuned on examples. It
# has nothing to do with a network of sensors, though both go by "network" for short. We build ours
# with PyTorch, or **torch**.
#
# **You will be able to** work with tensors, get gradients from autograd, build a small network, and
# write the training loop that every later lesson uses. If you can do that already, go on to
# [lesson 02](02_prototypical_networks.ipynb).
#
# **You need** [lesson 00](00_sensor_networks_and_faults.ipynb), and to know that a derivative is a
# slope. **It takes** about an hour, and runs offline on the Vlinder data.

# %%
import matplotlib.pyplot as plt
import numpy as np
import torch
from matplotlib.colors import ListedColormap
from torch import nn

import wsnlab
from wsnlab.course import COLOURS, explore, show, start_lesson
from wsnlab.methods.median import NeighbourMedian
from wsnlab.methods.seeding import seeded

lesson = start_lesson("primer")

# %% [markdown]
# ## The problem
#
# Take a station's residual, its reading minus lesson 00's estimate, at two successive steps. We
# make **examples** of three **classes** from such pairs, and each example's **label** is the number
# of its class. A normal one is left healthy. A spike adds 3 to 7 °C, of either sign, to the second
# residual; an offset adds it to both. As always, we train on the earlier days and test on the later
# ones.

# %%
healthy = wsnlab.load("vlinder").without_faults()
median = NeighbourMedian(wsnlab.graph.nearest_neighbours(healthy)).fit(healthy.values[:2400])
residuals = healthy.values - median.predict(healthy.values)


def examples(residuals, count, rng):
    pairs = np.column_stack([residuals[:-1].ravel(), residuals[1:].ravel()])
    pairs = rng.choice(pairs[~np.isnan(pairs).any(axis=1)], count)
    labels = rng.integers(3, size=count)  # 0 normal, 1 spike, 2 offset
    sizes = rng.uniform(3, 7, (count, 1)) * rng.choice([-1, 1], (count, 1))
    affected = np.array([[0, 0], [0, 1], [1, 1]])  # for each class: a step ago, and now
    pairs += sizes * affected[labels]
    return torch.tensor(pairs, dtype=torch.float32), torch.tensor(labels)


rng = np.random.default_rng(0)
inputs, labels = examples(residuals[:2400], 1500, rng)
test_inputs, test_labels = examples(residuals[2400:], 1500, rng)

# %%
KINDS = ["normal", "spike", "offset"]


def plot_examples(ax, inputs, labels):
    for label, kind in enumerate(KINDS):
        ax.scatter(*inputs[labels == label].T, s=5, color=COLOURS[kind], label=kind)
    ax.set(xlabel="residual a step ago (°C)", ylabel="residual now (°C)")
    ax.set(xlim=(-10, 10), ylim=(-10, 10))
    ax.legend(loc="upper left", markerscale=3)


fig, ax = plt.subplots(figsize=(6, 4))
plot_examples(ax, inputs, labels)
ax.set_title("Each kind of fault lies on both sides of the normal examples")
show(fig, "Normal examples in the centre, spikes above and below, offsets along the diagonal.")

# %% [markdown]
# ## Tensors
#
# A **tensor** is torch's array. Indexing, arithmetic, `@` and broadcasting work as in NumPy. Three
# things differ: `axis` is called `dim`; networks expect 32-bit floats, where NumPy makes 64-bit
# ones; and `.numpy()`, or `.item()` for a single number, takes you back out.

# %%
print(inputs.shape, inputs.dtype)
print("the first example:", inputs[0], "of class", labels[0].item())
print("the mean of each column:", inputs.mean(dim=0))

# %% [markdown]
# ### Exercise 1: standardise
#
# Networks learn best from inputs near 0 with a spread near 1. Our residuals are close enough, but
# pressures of 101,325 Pa would not be. Given a tensor of readings, time by sensor, subtract each
# sensor's mean and divide by its standard deviation (`.std`).


# %%
def standardise(readings):
    """A tensor of the same shape, in which each column has mean 0 and deviation 1."""
    ...


lesson.check(standardise)

# %% [markdown]
# ## Learning is walking downhill
#
# Start with a model that has one **parameter**, one number to learn. A thermometer reads 21, 23 and
# 22 °C when the truth is 19, 20 and 21 °C. Which correction $b$ should we add? A **loss** is a
# number that says how bad a choice is; here, the mean squared error
#
# $$
# L(b) = \operatorname{mean}\,(\text{raw} + b - \text{truth})^2.
# $$
#
# Its slope, or **gradient**, is $2 \operatorname{mean}(\text{raw} + b - \text{truth})$. At $b = 0$
# the errors are 2, 3 and 1, so the slope is 4.
#
# We never have to work that out again. Mark a tensor with `requires_grad=True`, and torch records
# all that is computed from it. Then `backward()` applies the chain rule to that record, and leaves
# the slope in `.grad`. This is **autograd**.

# %%
raw, truth = torch.tensor([21.0, 23.0, 22.0]), torch.tensor([19.0, 20.0, 21.0])


def error_with(correction):
    return ((raw + correction - truth) ** 2).mean()


b = torch.tensor(0.0, requires_grad=True)
error_with(b).backward()
b.grad

# %% [markdown]
# ### Exercise 2: another gradient
#
# This time the model multiplies by a gain, which you get as a plain number, and the loss is the
# mean *absolute* error of `gain * raw`. Let autograd find the gradient with respect to the gain.


# %%
def gain_gradient(gain, raw, truth):
    """The slope of the mean absolute error at this gain."""
    ...


lesson.check(gain_gradient)

# %% [markdown]
# A positive slope means that the loss rises with $b$, so we should lower $b$. **Gradient descent**
# does that again and again, each time by the slope times a **learning rate**. Each such update is a
# *training* step, not to be confused with a step in time.


# %%
def descend(learning_rate, steps=8):
    b, path = torch.tensor(0.0, requires_grad=True), [0.0]
    for _ in range(steps):
        b.grad = None  # or backward() would add the new slope to the old one
        error_with(b).backward()
        with torch.no_grad():  # the update is not part of the model: do not record it
            b -= learning_rate * b.grad
        path.append(b.item())
    return path


# %% [markdown]
# **Predict first.** The best correction is −2 °C. Does a higher learning rate always get there
# sooner?

# %%
fig, ax = plt.subplots()
corrections = np.linspace(-6, 2, 81)
ax.plot(corrections, [error_with(value) for value in corrections], color=COLOURS["grey"])
ax.set(xlabel="correction b (°C)", ylabel="loss (°C²)", xlim=(-6, 2), ylim=(0, 17))


@explore(
    ax,
    alt="A bowl-shaped loss, and the path that eight steps of gradient descent take on it.",
    learning_rate=[0.01, 0.05, 0.1, 0.3, 0.5, 0.8, 1.0, 1.04],
)
def draw_descent(ax, learning_rate=0.1):
    path = descend(learning_rate)
    ax.plot(path, [error_with(value) for value in path], "o-")
    ax.set_title(f"Eight steps from b = 0 end at {path[-1]:.2f} °C")


# %% [markdown]
# Too low a rate crawls. Too high a rate jumps across the valley, and above 1 it climbs out. A real
# network has thousands of parameters and a gradient for each, but it learns in just this way.
#
# ## A network
#
# A **dense layer**, `nn.Linear`, puts out weighted sums of its inputs, each plus a constant, its
# **bias**. The weights and biases are its parameters. Two such layers in a row gain nothing, since
# a weighted sum of weighted sums is just another. So between them we put a bend, the **ReLU**,
# which turns negative numbers into 0 and leaves the rest. Add up a few bends, and you can build any
# shape.

# %%
r = torch.linspace(-8, 8, 161)
fig, (left, right) = plt.subplots(1, 2, figsize=(8, 2.6), sharey=True)
left.plot(r, torch.relu(r))
left.set(xlabel="r (°C)", ylabel="output", title="One ReLU is a bend at 0")
right.plot(r, torch.relu(r - 2) + torch.relu(-r - 2))
right.set(xlabel="r (°C)", title="Two can say “more than 2 °C off, either way”")
show(fig, "Left: a line that is flat, then rises. Right: a trough, flat from -2 to 2 °C.")

# %% [markdown]
# In torch a network is an `nn.Module`. `__init__` makes the layers, and `forward` says how data
# flow through them. Our first layer makes several weighted sums of the two residuals, and bends
# each. These are the **hidden units**, so called because only the next layer sees them. That layer
# turns them into a **score** for each class (also called a *logit*).
#
# The network takes a whole **batch** of examples at once, one in each row.


# %%
class Classifier(nn.Module):
    def __init__(self, units):
        super().__init__()
        self.hidden = nn.Linear(2, units)
        self.output = nn.Linear(units, 3)

    def forward(self, pairs):
        return self.output(torch.relu(self.hidden(pairs)))


with seeded(0):  # the first weights are random; this makes them repeatable
    model = Classifier(units=16)
{name: tuple(parameter.shape) for name, parameter in model.named_parameters()}

# %% [markdown]
# ## From scores to a loss
#
# The highest score picks the class. But accuracy makes a useless loss: a tiny change in a weight
# changes no answer, so its slope is 0. We need something smooth. **Softmax** turns the scores $z$
# into probabilities $p$, and the **cross-entropy** $L$ is large when the true class $y$ gets a low
# one. With $k$ and $j$ numbering the classes, and the natural logarithm,
#
# $$
# p_k = \frac{e^{z_k}}{\sum_j e^{z_j}}, \qquad L = -\log p_y.
# $$

# %%
probabilities = torch.tensor([2.0, 0.0, -1.0]).softmax(dim=0)
for kind, p in zip(KINDS, probabilities, strict=True):
    print(f"p({kind}) = {p:.2f}; if that is the truth, the loss is {-p.log():.2f}")

# %% [markdown]
# Being sure and right costs almost nothing, and being sure and wrong costs a lot. Giving each of
# three classes a third costs $\log 3 \approx 1.1$.
#
# ### Exercise 3: cross-entropy
#
# `scores` is a tensor with a row for each example and a column for each class, and `labels` holds
# each example's true class. Return the mean loss, without torch's own function for it.


# %%
def cross_entropy(scores, labels):
    """The mean of -log(the probability given to the true class)."""
    ...


lesson.check(cross_entropy)

# %% [markdown]
# ## The training loop
#
# This is `descend` again, with two changes. Each step uses a random batch instead of all the
# examples, which is quicker and nearly as good. And an **optimiser** makes the update. We use
# **Adam**, which smooths each parameter's gradient over recent steps and scales it by its usual
# size, so that one learning rate suits them all.


# %%
def train(model, steps=400):
    optimiser = torch.optim.Adam(model.parameters(), lr=0.03)
    losses = []
    for _ in range(steps):
        rows = torch.randint(len(inputs), (128,))
        loss = nn.functional.cross_entropy(model(inputs[rows]), labels[rows])  # softmax included
        optimiser.zero_grad()  # forget the old gradients
        loss.backward()  # find the new ones
        optimiser.step()  # move each parameter downhill
        losses.append(loss.item())
    return losses


# %% [markdown]
# Our baseline is a single dense layer with no ReLU, which is also called **logistic regression**.

# %%
with seeded(0):
    models = {"no hidden layer": nn.Linear(2, 3)}
    models |= {f"hidden units: {units}": Classifier(units) for units in (1, 2, 4, 16)}
    losses = {name: train(model) for name, model in models.items()}

fig, ax = plt.subplots(figsize=(8, 2.8))
for name in ["no hidden layer", "hidden units: 16"]:
    ax.plot(losses[name], linewidth=0.8, label=name)
ax.set(xlabel="training step", ylabel="cross-entropy of the batch", ylim=(0, 1.6))
ax.set_title("With hidden units the loss falls; without them it stays near guessing")
ax.legend(loc="upper right", ncols=2)
show(fig, "Two loss curves: one stays near 1.1, and the other falls to about 0.1.")

# %% [markdown]
# **Predict first.** A model without hidden units can only cut the plane into three pieces with
# straight edges. How many hidden units will it take to get most of the test examples right?

# %%
ticks = torch.linspace(-10, 10, 150)
plane = torch.cartesian_prod(ticks, ticks)  # every point of the picture, as an example
shades = ListedColormap([COLOURS[kind] for kind in KINDS])
fig, ax = plt.subplots(figsize=(6, 4))
plot_examples(ax, test_inputs[:600], test_labels[:600])


@explore(
    ax, alt="Test examples, over the regions that a model gives each class.", network=list(models)
)
def draw_regions(ax, network="hidden units: 16"):
    with torch.no_grad():
        regions = models[network](plane).argmax(dim=1).reshape(150, 150).T
        accuracy = (models[network](test_inputs).argmax(dim=1) == test_labels).float().mean()
    place = {"extent": (-10, 10, -10, 10), "origin": "lower", "aspect": "auto"}
    ax.imshow(regions.numpy(), cmap=shades, vmin=0, vmax=2, alpha=0.2, **place)
    ax.legend(loc="upper left", markerscale=3)
    ax.set_title(f"{network.capitalize()}. Right on {accuracy:.0%} of the test examples")


# %% [markdown]
# Without hidden units the model does no better than guessing: each kind of fault lies on *both*
# sides of the normal examples, and one straight-edged piece cannot cover both. Each hidden unit
# adds one fold to the plane, and four are enough. The errors that remain lie where large normal
# residuals meet small offsets, and no model could part those.
#
# Look at the top left and bottom right corners, too. No training example lies there, yet the
# network has an answer for them. Let us ask how sure it is about a residual that swings from −9 to
# +9 °C, which is none of our three classes.

# %%
with torch.no_grad():
    belief = models["hidden units: 16"](torch.tensor([[-9.0, 9.0]])).softmax(dim=1)[0]
{kind: round(p.item(), 3) for kind, p in zip(KINDS, belief, strict=True)}

# %% [markdown]
# It is certain. Softmax has no way to say "none of these", so a network's confidence means little
# far from its training data. Remember that whenever a later lesson shows a good score.
#
# ## Summary
#
# - A tensor is an array that can record how it was computed, so that `backward()` can find slopes.
# - A network is dense layers with bends between them. It puts out scores; softmax makes them
#   probabilities, and cross-entropy makes those a loss.
# - Training is always the same: take a batch, compute the loss, `zero_grad`, `backward`, `step`.
# - Judge a network on data that it has not seen, beside a baseline.
#
# You are ready for [lesson 02](02_prototypical_networks.ipynb).
#
# ## References
#
# - The VLINDER network, Ghent University: the demonstration data of MetObs-toolkit (MIT licence).
# - D. Kingma and J. Ba, "Adam: a method for stochastic optimization", *ICLR*, 2015.
