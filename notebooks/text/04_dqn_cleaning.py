# %% [markdown]
# # 04 · Cleaning by trial and error: deep Q-learning
#
# Four hundred sensors stand in a field, and each sends a packet to one mast. The mast notes how
# strong each signal was. Some packets never arrive, and some of the notes are nonsense. Can a
# program learn to sort them if we never show it the right answer, and only say "right" or "wrong"
# after each guess?
#
# A paper says that it can, with 96% accuracy, and that the secret is a kind of network called an
# LSTM. We will build the method, and then find out which of those two claims holds.
#
# **You will be able to** cast a problem as a game, explain each part of deep Q-learning and of an
# LSTM, and judge whether a problem needs either.
#
# **You need** [lesson 00](00_sensor_networks_and_faults.ipynb) and the
# [torch primer](torch_primer.ipynb). **It takes** about two and a half hours. The main line runs
# offline on simulated data; the last section uses real packets, which it downloads.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from IPython.display import display
from matplotlib.colors import ListedColormap
from scipy.special import expit as sigmoid

from wsnlab.course import COLOURS, explore, fetched, score_summary, show, show_source, start_lesson
from wsnlab.lessons.dqn_cleaning import (
    AGENTS,
    CLASSES,
    GARBAGE,
    GOOD,
    RLQN,
    RssGrid,
    as_map,
    classify_packets,
    describe,
    labelled_grids,
    play,
    removed_shares,
    rss_cleaning,
    rss_consequences,
    score,
    simulate_grids,
    train_agent,
)
from wsnlab.methods import dqn
from wsnlab.methods.lstm import LSTM

lesson = start_lesson("04")
colours = np.array([COLOURS["sky"], COLOURS["dropout"], COLOURS["spike"]])  # one a class

# %% [markdown]
# ## A field of radios
#
# **Received signal strength** (RSS) is measured in dBm, a logarithmic scale: −60 is strong, −120 is
# faint, and a drop of 10 dB is a tenth of the power. It falls with distance from the mast, and in
# patches behind obstacles, so neighbouring sensors have much the same RSS.
#
# The paper's data are not public, so we simulate its 20 × 20 grid. It also has its own words for
# healthy, dropout and spike. Of our readings 60% are **good**, 20% are **empty** (the packet was
# lost) and 20% are **garbage**. A quarter of the garbage is impossibly strong. The rest is 12 to 40
# dB off, either way.

# %%
grid = simulate_grids(1, seed=0)
readings, labels, signal = grid.rss[0], grid.labels[0], grid.signal[0]

fig, axes = plt.subplots(1, 2, figsize=(8, 3.5), sharey=True)
for ax, values, title in zip(axes, [signal, readings], ["The truth", "Reported"], strict=True):
    image = ax.imshow(as_map(values), vmin=-130, vmax=-40, origin="lower")
    ax.set(xlabel="column", title=title, xticks=range(0, 20, 5), yticks=range(0, 20, 5))
axes[0].set_ylabel("row")
fig.colorbar(image, ax=axes, label="RSS (dBm)", extend="both")
fig.suptitle("The field is smooth; the reports have holes (white) and speckles")
show(fig, "Two maps of signal strength: a smooth one, and the same with gaps and wrong cells.")

# %% [markdown]
# The cleaner gets the readings one at a time, along the first row, back along the second, and so
# on. So a *step* in this lesson is a move to the next sensor. The cleaner must classify each
# reading at once; whatever it calls empty or garbage is removed.
#
# Why not just reject whatever lies outside the usual range? Pool a hundred fields and see.

# %%
training, test = labelled_grids(seed=0)

fig, ax = plt.subplots(figsize=(8, 2.8))
for label in (GOOD, GARBAGE):
    counts, edges = np.histogram(
        training.rss[:100][training.labels[:100] == label], range(-160, 5, 3)
    )
    ax.stairs(counts, edges, fill=True, alpha=0.7, color=colours[label], label=CLASSES[label])
ax.set(xlabel="RSS (dBm)", ylabel="readings")
ax.set_title("Much of the garbage would be a good reading somewhere else")
ax.legend()
show(fig, "Histograms of good and garbage readings, which overlap between -115 and -55 dBm.")

# %% [markdown]
# A range check catches the two tails. For the rest, a cleaner has to compare each reading with
# those before it.
#
# ## Cleaning as a game
#
# In **reinforcement learning**, an **agent** plays a game against an **environment**. At step $t$
# it sees a **state** $s_t$, chooses an **action** $a_t$, and gets a **reward** $R_t$ and the next
# state. One whole game is an **episode** (no relation of lesson 02's), and a rule for choosing
# actions is a **policy**.
#
# | Term | In our game |
# | --- | --- |
# | state | the reading to be classified and the two before it, oldest first; −200 stands for nothing |
# | action | a class: 0 good, 1 empty, 2 garbage |
# | reward | +1 for the right class, −1 for a wrong one |
# | episode | one grid of 400 steps; every episode has a new grid, so none can be memorised |
#
# Our environment follows the interface of the Gymnasium library, `reset` and `step`, so other
# people's agents can play it too. (`terminated` and `truncated` are its two ways of saying that an
# episode is over.) Here is a lazy policy that calls everything good.

# %%
env = RssGrid(history=3)
state, _ = env.reset(seed=0)
for _ in range(6):
    next_state, reward, terminated, truncated, _ = env.step(GOOD)
    print(f"state {state}   action good   reward {reward:+.0f}")
    state = next_state

# %% [markdown]
# Each line, with the state that follows it, is a **transition**. Transitions are all that the agent
# will ever learn from. A reward of −1 does not even say which class would have been right.
#
# ### What an action is worth
#
# In most games an action also affects what happens later, so the agent aims for a high **return**,
# the sum of the rewards from now on:
#
# $$
# G_t = R_t + \gamma R_{t+1} + \gamma^2 R_{t+2} + \dots
# $$
#
# The **discount** $\gamma$, from 0 to just under 1, says how much the future matters. With
# $\gamma = 0.5$, the rewards +1, −1, +1 give a return of 1 − 0.5 + 0.25 = 0.75, and +1 for ever
# gives 2.
#
# ### Exercise 1: the return


# %%
def discounted_return(rewards, discount):
    """The return at the first step, from a 1-D array of rewards."""
    ...


lesson.check(discounted_return)

# %% [markdown]
# The **Q-value** $Q(s, a)$ is the return to expect if you take action $a$ in state $s$ and play as
# well as possible afterwards. Know $Q$, and the game is solved: always take the action with the
# highest Q-value. That is the **greedy** policy.
#
# ## Exploring
#
# The agent has to estimate $Q$ while it plays, and there is a catch: it only learns about the
# actions that it tries. So it plays **epsilon-greedy**. With probability $\varepsilon$ it picks any
# action at random; otherwise it picks the one that it thinks is best.
#
# ### Exercise 2: the chance of each action
#
# Given the Q-values of any number of actions in one state, return the probability that an
# epsilon-greedy agent takes each. There are no ties.


# %%
def action_chances(values, epsilon):
    """A probability for each action; they add up to 1."""
    ...


lesson.check(action_chances)

# %% [markdown]
# Try it on the smallest game there is. There is one state, a doubtful reading that is good 70% of
# the time and otherwise garbage. With $\gamma = 0$, an action's Q-value is just its mean reward so
# far. We let a thousand agents learn separately. The line that updates `values` keeps that running
# mean: it moves the old mean towards the new reward by one over the number of tries.


# %%
def one_state_game(epsilon, agents=1000, steps=150):
    rng, each = np.random.default_rng(0), np.arange(agents)
    values, tries = rng.normal(0, 0.01, (agents, 3)), np.zeros((agents, 3))  # no idea yet
    for _ in range(steps):
        actions = dqn.epsilon_greedy(values, epsilon, rng)
        rewards = np.where(actions == np.where(rng.random(agents) < 0.7, GOOD, GARBAGE), 1, -1)
        tries[each, actions] += 1
        values[each, actions] += (rewards - values[each, actions]) / tries[each, actions]
        yield np.mean(values.argmax(axis=1) == GOOD), np.mean(actions == GOOD)


# %% [markdown]
# **Predict first.** With $\varepsilon = 0$, will every agent work out in the end that "good" is the
# best answer? What goes wrong with $\varepsilon = 1$?

# %%
fig, ax = plt.subplots()
ax.set(xlabel="step", ylabel="share of the agents", xlim=(0, 150), ylim=(0, 1.03))


@explore(
    ax,
    alt="Two curves over 150 steps: the shares of agents that know and that take the best action.",
    epsilon=[0, 0.02, 0.05, 0.1, 0.2, 0.5, 1],
)
def draw_exploration(ax, epsilon=0.2):
    know, take = np.transpose(list(one_state_game(epsilon)))
    ax.plot(know, label="know the best action")
    ax.plot(take, label="take it")
    ax.legend(loc="lower right")
    ax.set_title(
        f"With ε = {epsilon:g}, {know[-1]:.0%} end up knowing best and {take[-1]:.0%} do it"
    )


# %% [markdown]
# Without exploring, some agents are unlucky on their first try, write "good" off, and never test it
# again. With $\varepsilon = 1$ nearly all of them find the truth, and never use it. So we start at
# 1, and lower $\varepsilon$ to 0.01 over the first quarter of training.
#
# ## Learning from one transition
#
# We need not wait for an episode to end to learn about a return. The return is the next reward plus
# $\gamma$ times the return after that, and for the latter we have a guess already. So each
# transition $(s, a, R, s')$, where $s'$ is the next state, gives a **target** for $Q(s, a)$:
#
# $$
# y = R + \gamma \max_{a'} Q(s', a').
# $$
#
# Here $a'$ runs over the actions. The difference $y - Q(s, a)$ is the **temporal-difference (TD)
# error**. Here is one to check by hand.

# %%
now = np.array([0.2, -0.5, 0.6])  # Q(s, a) for good, empty and garbage
later = np.array([1.6, -0.4, 0.1])  # Q(s', a')
target = 1 + 0.5 * later.max()  # the agent said garbage, and was right
print(f"target {target:.1f}, TD error {target - now[GARBAGE]:.1f}")

# %% [markdown]
# Saying garbage turned out better than expected, so that Q-value should rise. About the other two
# actions we have learnt nothing. Although the target is partly a guess, each one holds a real
# reward, and over many updates the truth seeps in.
#
# There are far too many states for a table of Q-values. A **deep Q-network (DQN)** is a neural
# network that takes a state and puts out a Q-value for each action. We train it on the **TD loss**,
# the mean of $(y - Q(s, a))^2$ over a batch of transitions.
#
# ### Exercise 3: the TD loss
#
# Use NumPy. `values` and `next_values` hold the Q-values in $s$ and in $s'$, with a row for each
# transition and a column for each action. `actions` and `rewards` have one entry for each
# transition.


# %%
def batch_loss(values, actions, rewards, next_values, discount):
    """The mean squared TD error."""
    ...


lesson.check(batch_loss)

# %% [markdown]
# ### Two things that keep it steady
#
# Successive transitions come from one corner of one field. A network trained on them in order would
# fit that corner and forget the others. So the agent keeps its latest 50,000 transitions in a
# **replay memory**, and trains on batches drawn from it at random. The paper uses a queue that
# drops its oldest entry; a ring of arrays does the same, and is quicker to sample.

# %%
memory = dqn.Replay(capacity=4, state_shape=(1,))
for number in range(1, 7):
    memory.add([[number]], [GOOD], [1.0], [[number + 1]])
    print(f"after transition {number}, the ring holds", memory.columns[0].ravel())

# %% [markdown]
# The second trouble is that the target $y$ comes from the very network that we are changing, so
# each update moves the goal as well. The cure is a **target network**: a frozen copy that supplies
# the $Q(s', a')$ in $y$, and is refreshed only now and then. In the code it is called `target`;
# `amax` takes each row's largest Q-value, and `gather` picks the one for the action taken.

# %%
show_source(dqn.td_targets, dqn.td_loss, dqn.learn)

# %% [markdown]
# ## A network with a memory
#
# The paper compares two networks. **FCDQN**, the fully connected DQN, has dense layers, as in the
# primer, that see the whole state at once. **RLQN**, the paper's own, reads the state one reading
# at a time with a **long short-term memory (LSTM)**.
#
# An LSTM carries a memory from step to step, and guards it with **gates**. A gate is a number
# between 0 (shut) and 1 (open) that something gets multiplied by. It is made by the **sigmoid**
# function, $\sigma(z) = 1 / (1 + e^{-z})$. To see why that helps, here is a one-number memory of
# the signal, with a gate that we set by hand to shut when a reading is more than a *tolerance* away
# from it.


# %%
def remember(series, start, tolerance):
    kept = start
    for reading in series:
        if not np.isnan(reading):
            gate = sigmoid(tolerance - abs(reading - kept))
            kept = (1 - gate) * kept + gate * reading
        yield kept


# %% [markdown]
# **Predict first.** What will the memory do with a tolerance of 60 dB? And with 1 dB?

# %%
fig, ax = plt.subplots()
for label in (GOOD, GARBAGE):
    steps = np.flatnonzero(labels[:120] == label)
    ax.scatter(steps, readings[steps], s=14, color=colours[label], label=CLASSES[label])
ax.set(xlabel="step", ylabel="RSS (dBm)", ylim=(-150, 5))
fig.legend(loc="outside right center")


@explore(
    ax,
    alt="Good and garbage readings along the walk, and a line that follows only the good ones.",
    tolerance_db=[1, 2, 4, 7, 10, 15, 25, 40, 60],
)
def draw_gate(ax, tolerance_db=10):
    kept = np.array(list(remember(readings[:120], signal[0], tolerance_db)))
    ax.plot(kept, color=COLOURS["black"])
    ax.set_title(f"The memory (line) is {np.abs(kept - signal[:120]).mean():.1f} dB off on average")


# %% [markdown]
# A tolerance that is too wide lets the garbage in. One that is too narrow shuts out real changes,
# and the memory goes stale. In between, it follows the signal and steps over the rest.
#
# An LSTM *learns* when to open its gates, and has three of them. From the current input and its own
# last output it forms four weighted sums, $z_i$, $z_f$, $z_g$ and $z_o$. Then
#
# $$
# c_t = \underbrace{\sigma(z_f)}_{\text{forget gate}} c_{t-1}
#     + \underbrace{\sigma(z_i)}_{\text{input gate}} \tanh(z_g),
# \qquad h_t = \underbrace{\sigma(z_o)}_{\text{output gate}} \tanh(c_t).
# $$
#
# Here $c_t$ is the memory and $h_t$ the output; $\tanh$ squashes any number to between −1 and 1.
# The forget gate says how much of the old memory to *keep*, the input gate how much of the new
# candidate $\tanh(z_g)$ to add, and the output gate how much to reveal. Our LSTM has 32 such
# memories side by side.
#
# ### Exercise 4: one step of an LSTM
#
# `memory` is $c_{t-1}$, a 1-D array. The four rows of `sums` are $z_i$, $z_f$, $z_g$ and $z_o$, in
# that order, which is also torch's. Return the pair $c_t$, $h_t$.


# %%
def lstm_step(memory, sums):
    """The new memory and the output."""
    ...


lesson.check(lstm_step)

# %% [markdown]
# Both networks get the state through `describe`. It turns each reading into three numbers: whether
# it arrived, its strength, and its distance from the newest reading. That adds no information, but
# spares the networks from having to discover subtraction. Our `LSTM` repeats the step that you have
# just written, once for each reading; `W`, `U` and `b` are its learnt weights. Torch's ready-made
# `nn.LSTM` computes the same.

# %%
show_source(describe, LSTM.step, LSTM.forward, RLQN)

# %% [markdown]
# ## Training
#
# Here is the whole loop, the same for either network: act, remember, learn, and now and then copy.
# For speed it plays 40 grids side by side, so the paper's 400 episodes take ten rounds. The
# arguments after the `*` are its settings: how often to learn, how often to refresh the target
# network, and so on. `train_agent`, below, passes any of them on.

# %%
show_source(dqn.train)

# %% [markdown]
# The number in an agent's name is its **history**, the number of readings in its state. We train
# the paper's RLQN-3, a dense network with the same history, and one that sees only the current
# reading.

# %%
agents = {name: train_agent(*AGENTS[name]) for name in ["FCDQN-1", "FCDQN-3", "RLQN-3"]}

fig, (left, right) = plt.subplots(1, 2)
for name, agent in agents.items():
    line = "--" if name == "RLQN-3" else "-"
    left.plot(np.arange(1, 401), agent.rewards, line, linewidth=0.6)
    accuracy = (agent.rewards / 400 + 1) / 2  # each of 400 actions earned +1 or -1
    right.plot(np.arange(20, 401, 20), accuracy.reshape(-1, 20).mean(axis=1), line, label=name)
right.axhline(0.96, color=COLOURS["grey"], linestyle=":", label="the paper's 96%")
left.set(xlabel="episode", ylabel="total reward")
right.set(xlabel="episode", ylabel="accuracy over 20 episodes", ylim=(0.3, 1))
right.legend(loc="lower right")
fig.suptitle("All three climb as exploring ends; the two with equal histories finish together")
show(fig, "Reward and accuracy by episode. FCDQN-3 and RLQN-3 overlap, above FCDQN-1.")

# %% [markdown]
# The curves start at one answer right in three, which is pure guessing. Be careful with the climb:
# it ends at episode 100 because that is where we stop lowering $\varepsilon$. A training curve
# shows the schedule of exploration as much as the learning. To judge an agent, let it play greedily
# on grids that it has never seen, as RLQN-3 does below.
#
# **Predict first.** What will the Q-values look like when both earlier readings are lost? When one
# of them is garbage? Tick *mistakes only* to jump to the ones that it gets wrong. Colours show the
# truth, and match the bars.

# %%
[states], [predicted] = play(agents["RLQN-3"], grid.rss, history=3)
worth = dqn.q_values(agents["RLQN-3"].network, states)
mistakes = np.flatnonzero(predicted != labels)

fig, axes = plt.subplots(1, 3, figsize=(8, 3), width_ratios=[5, 4, 5])
axes[0].imshow(as_map(labels), cmap=ListedColormap(colours), origin="lower", alpha=0.5)
axes[0].set(xlabel="column", ylabel="row", xticks=range(0, 20, 5), yticks=range(0, 20, 5))
axes[1].set(xlabel="step", ylabel="RSS (dBm)", xlim=(-2.5, 0.5), ylim=(-165, 15))
axes[1].set_xticks([-2, -1, 0], ["t − 2", "t − 1", "t"])
axes[2].set(xlabel="action", ylabel="Q-value", xlim=(-0.6, 2.6), ylim=(-0.8, 2.4))
axes[2].set_xticks(range(3), CLASSES)


@explore(
    axes,
    alt="A grid with the agent's place marked, the three readings it sees, and its Q-values.",
    step=(2, 399, 1),
    mistakes_only=False,
)
def draw_step(field, seen, bars, step=135, mistakes_only=False):
    if mistakes_only:
        step = max(2, mistakes[np.abs(mistakes - step).argmin()])
    [[row, column]] = np.argwhere(as_map(np.arange(400)) == step)
    field.plot(column, row, "o", markersize=12, fillstyle="none", mew=2, color=COLOURS["black"])
    field.set_title(f"Step {step} is {CLASSES[labels[step]]}")
    for lag, value in enumerate(readings[step - 2 : step + 1], start=-2):
        text, height = ("lost", -155) if np.isnan(value) else (f"{value:.0f}", value)
        seen.plot(lag, height, "o", color=colours[labels[step + lag]])
        seen.text(lag, height + 7, text, ha="center")
    seen.set_title("What the agent sees")
    bars.bar(range(3), worth[step], color=colours)
    bars.set_title(f"It says {CLASSES[predicted[step]]}")


# %% [markdown]
# A sure answer is worth nearly 2, the return for being right for ever. A surely wrong one is worth
# about 0: −1 now, and then half of 2. At most mistakes the agent had no good reading to compare
# with, or two that disagreed, and its tallest bar falls well short of 2: it knows that it is
# gambling. A cleverer network would not help. The answer is not in the state.
#
# ## An honest comparison
#
# That suggests a better state. We try a history of 8, and then the same length spent more wisely:
# on the seven **nearest** cells already visited, which are mostly in the row before.
#
# Each kind of state gets two rivals. The **threshold** rule calls a reading garbage if it is out of
# range, or more than $\theta$ from the earlier readings (their median or the closest, whichever
# works better); all of that is tuned on training grids. The **supervised** classifier is the dense
# network with as many updates, trained on the labels by cross-entropy. All are scored on 100 unseen
# grids.

# %%
agents |= {name: train_agent(*AGENTS[name]) for name in ["FCDQN-8", "FCDQN-8 nearest"]}
wrong = 100 * (1 - rss_cleaning(seed=0, agents=agents)["accuracy"])
groups = {
    "1 reading": ["range check", "FCDQN-1"],
    "latest 3": ["threshold", "supervised", "FCDQN-3", "RLQN-3"],
    "latest 8": ["threshold-8", "supervised-8", "FCDQN-8"],
    "nearest 8": ["threshold-8 nearest", "supervised-8 nearest", "FCDQN-8 nearest"],
}

fig, ax = plt.subplots(figsize=(8, 3.8))
for group, rows in groups.items():
    ax.bar_label(ax.barh(rows, wrong[rows], label=group), fmt="%.1f", padding=3)
ax.set(xlabel="error rate (%)", ylabel="method", title="The state matters more than the learner")
ax.invert_yaxis()
ax.legend(title="state", loc="lower right")
show(fig, "Bars of error rate, which fall from about 10% to under 2% as the state improves.")

# %% [markdown]
# That was one seed. These are the stored means and standard deviations over five, which also
# include the slowest agent to train, RLQN-8.

# %%
score_summary("rss_cleaning")

# %% [markdown]
# RLQN-3 does come near the paper's 96%. But the dense network matches it, so the LSTM is not the
# reason; on eight readings it gains a little, for over twice the training time. Choosing the state
# well more than halves the errors. And look beyond accuracy: with the paper's state, more than a
# tenth of the garbage is still in the "clean" data.
#
# Notice, too, that the dense network does no better with rewards than with labels. In this game an
# action has no effect on the next state, which is the next reading whatever we call this one. The
# $\gamma \max Q$ in the target is then the same for all three actions, and cannot change which is
# best. Such a game is called a **contextual bandit**. It is classification, with less helpful
# feedback.
#
# ## When mistakes have consequences
#
# Let us make it a real sequential game. The state now holds the last two readings that the agent
# **accepted** as good. That keeps holes and most garbage out of the history. But accept one piece
# of garbage, and the good readings after it look wrong; reject those, and the garbage stays.
#
# The supervised classifier comes in two forms: one trained on histories that hold only good
# readings, and one that is also *shown mistakes*.
#
# **Predict first.** Who will suffer most? And will a far-sighted agent, with $\gamma = 0.9$, beat
# one with $\gamma = 0$?

# %%
consequences = rss_consequences(seed=0)
stored = score_summary("rss_consequences")["accuracy"]
consequences.assign(**{"accuracy, five seeds (stored)": stored})

# %% [markdown]
# The supervised classifier collapses. It was trained on the states of a player who never errs, so
# it trusts its history completely. After one slip it is in a state that it has never seen, and it
# throws away good readings by the dozen. The agents learnt from their own play, slips included, and
# know how to recover.
#
# That is a true strength of reinforcement learning, but it does not come from the discount, which
# gains nothing that we can measure. The best way to keep the history clean is to classify this
# reading correctly, and the reward already asks for that. Train the classifier on the states of a
# fallible player (here, the threshold rule), and it recovers too.
#
# ## Where it breaks
#
# An agent knows only the world that it was trained in. Ours has never met garbage less than 12 dB
# off, nor good readings that jitter by more than about 1 dB.

# %%
sizes, jitters = [3, 6, 9, 12, 16, 20], [1, 2, 4, 6, 8]
subtle = [simulate_grids(20, seed=1, errors=(size, size)) for size in sizes]
noisy = [simulate_grids(20, seed=1, jitter=jitter) for jitter in jitters]

fig, (left, right) = plt.subplots(1, 2, figsize=(8, 3))
for name, colour in [("FCDQN-3", "orange"), ("FCDQN-8 nearest", "blue")]:
    agent, style = agents[name], {"marker": "o", "color": COLOURS[colour], "label": name}
    scores = pd.DataFrame(score(agent, g, agent.history, agent.lookback) for g in subtle + noisy)
    left.plot(sizes, scores["garbage kept"][: len(sizes)], **style)
    right.plot(jitters, scores["good removed"][len(sizes) :], **style)
left.set(xlabel="size of the error (dB)", ylabel="share of garbage kept", ylim=(0, 0.8))
right.set(xlabel="jitter of good readings (dB)", ylabel="share of good removed", ylim=(0, None))
left.set_title("Small errors slip through")
right.set_title("A noisier radio loses good data")
right.legend()
show(fig, "Garbage kept rises as errors shrink, and good readings removed rise with jitter.")

# %% [markdown]
# At small errors only the impossible quarter of the garbage is caught. Could the agent not adapt by
# playing on? Only if something went on rewarding it, and whatever can tell a right answer from a
# wrong one is already a cleaner. In the field there is no such referee.
#
# ## The paper and our measurements
#
# | The paper says | We measure | Why they differ |
# | --- | --- | --- |
# | RLQN ends near 96% | about the same | even so, the figure rests on our choice of garbage |
# | FCDQN stays under 70% | it equals RLQN | unknown; we gave both the same history and training |
# | RLQN is always above 80% | only after exploring | we start with pure guessing |
# | Its reward is always above 150 | only after exploring | also, the paper's rewards are lost |
# | The reward climbs after episode 45 | it climbs until 100 | the climb follows $\varepsilon$ |
#
# A dense network under 70% would be a remarkably poor one here. Calling the lost packets empty and
# everything else good is already right 80% of the time.
#
# From the paper come the grid, the three classes, the history of three, both networks' outlines,
# replay, the target network, the loss and the 400 episodes. **Ours** are the simulator, the walk,
# the rewards, `describe`, all sizes and rates, the new grid for each episode, the baselines, and
# the nearest and accepted states.
#
# ## Real packets
#
# SensorLab, at the Jožef Stefan Institute, sent packets from one transmitter to a base station of
# the Sigfox radio network (CC BY 4.0). One trace keeps the transmitter's *gain* constant (its
# amplification, and nothing to do with lesson 00's gain fault); in the other it is random, so that
# *good* readings jump by up to 30 dB. We try two agents, just as they come from the simulator: the
# paper's RLQN-3, and a dense one whose state holds only accepted readings.

# %%
by_rlqn = fetched(classify_packets, agents["RLQN-3"])
if by_rlqn is not None:
    choosy = classify_packets(train_agent("FCDQN", 3, "accepted"))
    classified = {"RLQN-3": by_rlqn, "FCDQN-3 accepted": choosy}
    fig, axes = plt.subplots(2, 2, figsize=(8, 4.8), sharex=True, sharey=True)
    for column, name in zip(axes.T, classified, strict=True):
        for ax, trace in zip(column, ["constant gain", "random gain"], strict=True):
            packets = classified[name][trace][:1000]
            for label in (GOOD, GARBAGE):
                chosen = packets["rss"][packets["class"] == label]
                ax.plot(
                    chosen, ".", ms=3, color=colours[label], label=f"classified as {CLASSES[label]}"
                )
            ax.set(xlabel="packet", ylabel="RSS (dBm)", title=f"{name}, {trace}")
            ax.label_outer()
    fig.legend(*ax.get_legend_handles_labels(), loc="outside lower center", ncols=2, markerscale=3)
    fig.suptitle("Both pick out the low cluster, and both take changes of gain for garbage")
    show(fig, "Two traces of real packets, coloured by the classes that two agents give them.")

# %% [markdown]
# Both traces have a cluster of packets 30 to 50 dB below the rest. Nobody has labelled these data,
# and we do not know its cause, so there is no accuracy to report. We can only draw a line between
# the cluster and the main band, and count how much of each is removed.

# %%
if by_rlqn is not None:
    display(removed_shares(classified))

# %% [markdown]
# At constant gain RLQN-3 makes mistakes both ways. Our simulated garbage was scattered, but these
# low packets resemble each other, so they vouch for one another and make a sound packet look odd.
# The agent whose state holds only what it accepted is hardly fooled.
#
# At random gain both throw away many sound packets, because in their world a jump meant garbage.
# Subtract the gain, which the sender knows, and most of that damage goes. Once more the cure lies
# in the state.
#
# ## Summary
#
# - A DQN learns what each action is worth from transitions. Epsilon-greedy play supplies them,
#   replay shuffles them, and a target network holds the goal still.
# - An LSTM guards a memory with learnt gates. On three readings, or eight, it has little to add.
# - Compare methods on equal states. What a model sees matters more than how it learns.
# - If actions do not change the next state and labels exist, train a classifier. If they do change
#   it, make sure that the model has met its own mistakes.
#
# ## Open task: learn from a log
#
# This task has no published solution. Your student id sets the jitter and the size of the garbage.
# You get the log of an agent that guessed at random on 200 grids: `logged_rss`, its `actions` and
# its `rewards`, each with a row for each grid and a column for each step. There are no labels.
# Classify every reading in `rss`, which holds 50 new grids: return an array of that shape with 0
# for good, 1 for empty and 2 for garbage.
#
# Unlike the agents, you may look at a whole grid before you answer; `as_map` lays a row of 400
# steps out as 20 × 20. The baseline looks at the whole grid too: it flags a reading that is more
# than $\theta$ from the median of the 3 × 3 cells around it, with $\theta$ tuned on the log.
# Matching its error rate earns half marks, and halving it earns full marks. What would
# the best state be now, and what does a reward of −1 tell you?

# %%
STUDENT = "your id"
case = lesson.task.example(STUDENT)  # to practise on: case.inputs and case.truth


def name_readings(logged_rss, actions, rewards, rss):
    """0, 1 or 2 for each reading in `rss`."""
    ...


lesson.check(name_readings, STUDENT)

# %% [markdown]
# ## References
#
# - He Lingli, 深度强化学习优化物联网传感器数据分析 (deep reinforcement learning for IoT sensor data
#   analysis), 2023: the paper that this lesson follows. It retells Mohammed, Sultan, Lee and Lim,
#   *Sensors* 23(4):1791, 2023, doi:10.3390/s23041791.
# - V. Mnih and others, "Human-level control through deep reinforcement learning", *Nature* 518,
#   2015: the DQN.
# - S. Hochreiter and J. Schmidhuber, "Long short-term memory", *Neural Computation* 9(8), 1997.
# - R. Sutton and A. Barto, *Reinforcement Learning: An Introduction*, second edition, 2018:
#   chapter 2 on bandits and chapter 6 on TD learning.
