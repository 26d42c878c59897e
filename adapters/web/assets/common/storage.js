// What the browser keeps: preferences, what each tab is looking at, and changes that have not reached the server yet.

const FORMAT = 1;
const PREFIX = "henka.";

/** A browser may have its storage switched off or full, and an entry may be damaged. None of that stops the page. */
class Store {
  #name;

  constructor(name) {
    this.#name = name;
  }

  #use(action) {
    try {
      return action(window[this.#name]);
    } catch {
      return undefined;
    }
  }

  #entry(name) {
    return this.#use((store) => JSON.parse(store.getItem(PREFIX + name)));
  }

  /** Returns null for an entry that is missing, damaged or a newer release's. */
  read(name) {
    const entry = this.#entry(name);
    return entry?.format === FORMAT ? entry : null;
  }

  write(name, content) {
    if (this.#entry(name)?.format > FORMAT) return;
    this.#use((store) => store.setItem(PREFIX + name, JSON.stringify({ ...content, format: FORMAT })));
  }

  remove(name) {
    this.#use((store) => store.removeItem(PREFIX + name));
  }

  namesFrom(start) {
    const keys = this.#use(Object.keys) ?? [];
    return keys.filter((key) => key.startsWith(PREFIX + start)).map((key) => key.slice(PREFIX.length));
  }
}

export const thisTab = new Store("sessionStorage");
export const allTabs = new Store("localStorage");

const preferences = allTabs.read("preferences") ?? {};

export const preference = (name) => preferences[name];

export function prefer(name, value) {
  preferences[name] = value;
  allTabs.write("preferences", { ...allTabs.read("preferences"), [name]: value });
}
