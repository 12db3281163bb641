import { useSyncExternalStore } from "react";

/** State that lives outside the components, so that its requests outlast them. */
export class Store {
  #listeners = new Set();
  #loading = null;

  set(changes) {
    this.state = { ...this.state, ...changes };
    this.#listeners.forEach((listener) => listener());
  }

  /** Cancel the load that is under way, whose result may be stale. Gives the next one's signal. */
  beginLoad() {
    this.#loading?.abort();
    this.#loading = new AbortController();
    return this.#loading.signal;
  }

  subscribe = (listener) => {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  };
}

export const useStore = (store) => useSyncExternalStore(store.subscribe, () => store.state);
