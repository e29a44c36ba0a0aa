import { can } from "./abilities.ts";

/** The user's choices of looks. A page that can't remember them starts with the defaults each time. */
export const preferences: Pick<Storage, "getItem" | "setItem"> = {
  getItem: (key) => (can.remember ? localStorage.getItem(key) : null),
  setItem(key, value) {
    if (can.remember) localStorage.setItem(key, value);
  },
};
