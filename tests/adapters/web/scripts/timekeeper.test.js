// The clock as a state machine: generated events in two tabs, against a model that knows the true time.

import assert from "node:assert/strict";
import { test } from "node:test";
import { LONGEST_BREAK, LONGEST_TICK, Timekeeper } from "../../../../adapters/web/assets/play/timekeeper.js";

function seeded(seed) {
  let state = seed;
  return (count) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * count);
  };
}

/** A game, its tabs and the server. `fair` is the time of this turn in which its player could have moved. */
class World {
  now = 1e12;
  stored = null;
  isServerUp = true;
  knowsOfOutage = false;
  fair = 0;
  ply = 0;
  answers = [];

  constructor({ main = 0, byoyomi = 0, increment = 0, engine = null }) {
    Object.assign(this, { byoyomi, increment, engine, banks: [main, main] });
    this.tabs = [this.open(), null];
  }

  get turn() {
    const [side, { byoyomi, increment }] = [this.ply % 2, this];
    return { line: String(this.ply), bank: this.banks[side], byoyomi, increment, isEngines: side === this.engine };
  }

  get shown() {
    return this.tabs.filter(Boolean);
  }

  open() {
    const write = (time) => {
      this.stored = JSON.stringify(time);
    };
    return new Timekeeper(this.turn, { read: () => JSON.parse(this.stored), write }, () => this.now);
  }

  pass(milliseconds) {
    for (let left = milliseconds; left > 0; left -= 100) {
      this.now += 100;
      if (this.isServerUp && this.shown.length) this.fair += 100;
      if (!this.knowsOfOutage) for (const tab of this.shown) tab.tick();
    }
  }

  ping(tab) {
    if (this.knowsOfOutage) return;
    if (this.isServerUp) this.answers.push(tab.vouch());
    else this.noticeOutage();
  }

  noticeOutage() {
    this.knowsOfOutage = true;
    this.answers = [];
    for (const tab of this.shown) tab.loseServer();
  }

  hear() {
    for (const confirm of this.answers.splice(0)) confirm();
  }

  move(tab) {
    const before = this.turn;
    const { time, clock } = tab.timing;
    assert.equal(clock, Math.max(0, before.bank - time) + this.increment);
    this.banks[this.ply % 2] = clock;
    this.ply += 1;
    this.fair = 0;
    tab.move(this.turn);
    this.answers = [];
    for (const other of this.shown) assert.equal(other.isBehind, other !== tab);
    this.tabs = this.tabs.map((each) => (each && each !== tab ? this.open() : each));
  }

  close(place) {
    if (!this.isServerUp) this.noticeOutage();
    this.tabs[place]?.leave();
    this.tabs[place] = null;
    this.answers = [];
  }
}

const CONTROLS = [
  { byoyomi: 4000 },
  { main: 9000, increment: 1000 },
  { main: 3000, byoyomi: 2000, engine: 1 },
  { byoyomi: 1000, engine: 0 },
];

const EVENTS = {
  think: (world, dice) => world.pass(100 * dice(25)),
  ping: (world) => world.shown[0] && world.ping(world.shown[0]),
  hear: (world) => world.hear(),
  move: (world, dice) => dice(3) || (world.shown[0] && !world.shown[0].hasFallen && world.move(world.shown.at(-1))),
  resume: (world) => world.shown[0]?.mode === "held" && !world.knowsOfOutage && world.shown[0].resume(),
  close: (world, dice) => dice(2) || world.close(dice(2)),
  open: (world, dice) => {
    world.tabs[dice(2)] ??= world.open();
  },
  sleep: (world, dice) => {
    world.now += LONGEST_TICK + dice(2 * LONGEST_BREAK);
  },
  setSystemClockBack: (world, dice) => {
    world.now -= dice(5) ? 0 : 3_600_000;
  },
  stopServer: (world, dice) => {
    world.isServerUp &&= dice(3) > 0;
  },
  startServer: (world) => {
    if (world.isServerUp) return;
    world.noticeOutage();
    for (const tab of world.shown) tab.leave();
    Object.assign(world, { isServerUp: true, knowsOfOutage: false });
  },
};

test("whatever happens, the tabs agree, and only time that could be used is charged or makes a flag fall", () => {
  const names = Object.keys(EVENTS);
  let flags = 0;
  for (let seed = 1; seed <= 400; seed += 1) {
    const [dice, world, story] = [seeded(seed), new World(CONTROLS[seed % CONTROLS.length]), []];
    while (story.length < 150 && !world.shown[0]?.hasFallen) {
      const name = names[dice(names.length)];
      const [ply, before, wasUp] = [world.ply, world.open().spent, world.isServerUp];
      story.push(name);
      EVENTS[name](world, dice);
      const [reloaded, message] = [world.open(), `seed ${seed}: ${story.join(" ")}`];
      const { bank, byoyomi, isEngines } = world.turn;
      for (const tab of world.shown) assert.equal(tab.spent, reloaded.spent, message);
      if (world.isServerUp) assert.ok(reloaded.spent <= world.fair, message);
      if (wasUp && ply === world.ply) assert.ok(reloaded.spent >= before, message);
      if (reloaded.hasFallen) assert.ok(!isEngines && world.fair >= bank + byoyomi, message);
    }
    flags += world.open().hasFallen;
  }
  assert.ok(flags > 20, `only ${flags} flags fell`);
});

function begun(control) {
  const world = new World(control);
  world.move(world.tabs[0]);
  return world;
}

test("all the time at the board is charged once, through a reload and beside a second tab", () => {
  const world = begun({ main: 60_000 });
  world.pass(12_000);
  world.close(0);
  world.pass(5000);
  world.tabs = [world.open(), world.open()];
  world.pass(3100);
  assert.deepEqual(world.tabs[1].timing, { time: 15_000, clock: 45_000 });
});

test("a flag falls once the server has answered after the time ran out", () => {
  const world = begun({ main: 1000, byoyomi: 2000 });
  const [tab] = world.tabs;
  world.pass(2900);
  world.ping(tab);
  world.pass(100);
  world.hear();
  assert.deepEqual([tab.isOut, tab.hasFallen], [true, false]);
  world.ping(tab);
  world.hear();
  assert.ok(tab.hasFallen);
});

test("after a long break the clock waits for the player, and an engine's move does not start it", () => {
  const world = begun({ byoyomi: 10_000, engine: 1 });
  const [tab] = world.tabs;
  world.now += LONGEST_BREAK;
  world.pass(500);
  world.move(tab);
  world.pass(20_000);
  assert.deepEqual([tab.mode, tab.spent], ["held", 0]);
  tab.resume();
  world.pass(700);
  assert.equal(tab.spent, 700);
});

test("the clock runs on when two tabs each get the engine's move", () => {
  const world = begun({ main: 60_000, engine: 1 });
  const late = world.open();
  world.move(world.tabs[0]);
  late.move(world.turn);
  assert.deepEqual([world.tabs[0].mode, late.mode], ["running", "running"]);
});

test("a tick that was on its way from another tab does not stop the next turn's clock", () => {
  const world = begun({ main: 60_000 });
  const stale = world.stored;
  world.move(world.tabs[0]);
  world.stored = stale;
  world.pass(700);
  assert.deepEqual([world.open().mode, world.open().spent], ["running", 700]);
});

test("taking a move back returns no main time, and begins the byoyomi afresh", () => {
  const world = begun({ main: 60_000, byoyomi: 10_000 });
  const [tab] = world.tabs;
  for (const [left, spent] of [
    [48_000, 12_000],
    [-7000, 60_000],
    [65_000, 0],
  ]) {
    tab.takeBack(world.turn, left);
    assert.deepEqual([tab.mode, tab.spent], ["running", spent]);
  }
});

test("the end of a game stops the clock of every tab", () => {
  const world = begun({ byoyomi: 1000 });
  world.tabs[1] = world.open();
  world.pass(500);
  world.tabs[0].end();
  world.pass(5000);
  assert.deepEqual([world.tabs[0].spent, world.tabs[1].isOut, world.tabs[1].isBehind], [500, false, true]);
});

test("a finished game keeps its time through a reload", () => {
  const world = begun({ main: 60_000 });
  world.pass(4000);
  world.tabs[0].end();
  world.tabs = [world.open()];
  world.pass(5000);
  assert.equal(world.tabs[0].spent, 4000);
});

test("an engine's move or resignation leaves the clock alone, if another tab has taken the game back", () => {
  for (const reply of [(tab, next) => tab.move(next), (tab) => tab.end()]) {
    const world = begun({ main: 60_000, engine: 1 });
    const [asking, next] = [world.open(), { ...world.turn, line: "2", isEngines: false }];
    world.ply = 0;
    world.tabs[0].takeBack(world.turn, 56_000);
    reply(asking, next);
    asking.tick();
    world.pass(1000);
    assert.deepEqual([world.tabs[0].mode, world.tabs[0].spent], ["running", 5000]);
  }
});
