// Chat, and mods' messages. A controller speaks to their side; the admin speaks to any side, or as any player.

import { on } from "./bus.js";
import { appendLine, byId, inputById, make, onSubmit, selectById, setText, targetList } from "./dom.js";
import { clock } from "./format.js";
import { isInSight } from "./sections.js";
import { send } from "./socket.js";
import { toast } from "./toasts.js";

const MOST_MESSAGES = 50;
const READ_KEY = "hardpoint.read";
const TO_SIDES = ["blue", "red", "neutral"].map((side) => [JSON.stringify({ side }), `to ${side}`]);

export function startChat() {
  const [voice, input] = [selectById("chat-voice"), inputById("chat-text")];
  const voices = targetList(voice, "left");
  let isAdmin = false;
  /** Lines come again after a break, so each is known by its words. @type {Set<string>} */
  const read = new Set(JSON.parse(sessionStorage.getItem(READ_KEY) ?? "[]"));
  const showUnread = () => {
    const lines = [...byId("chat").querySelectorAll("p:not(.message)")].map((line) => line.textContent ?? "");
    if (isInSight(byId("chat")) && lines.some((line) => !read.has(line))) {
      read.clear();
      lines.forEach((line) => read.add(line));
      sessionStorage.setItem(READ_KEY, JSON.stringify(lines));
    }
    const unread = lines.filter((line) => !read.has(line)).length;
    byId("unread").hidden = !unread;
    setText(byId("unread"), String(unread));
  };
  on("section", showUnread);
  byId("talk-panel").addEventListener("click", showUnread);
  document.addEventListener("visibilitychange", showUnread);

  voices.show(TO_SIDES);
  on("welcome", ({ role }) => {
    isAdmin = role === "admin";
    byId("chat").replaceChildren(); // The latest lines are about to be sent again.
  });
  on("status", ({ players }) => {
    voices.show([...TO_SIDES, ...players.map(({ player }) => [JSON.stringify({ player }), `as ${player}`])]);
  });
  on("chat", ({ mission_time, side, sender, origin, text }) => {
    const who = make("strong", "", isAdmin ? `${sender} (${side})` : sender);
    const line = make("p", "", make("span", "dim", clock(mission_time)), who, text);
    line.dataset.side = side;
    line.title = `${side} ${origin}`;
    appendLine(byId("chat"), line);
    showUnread();
  });
  on("message", ({ mission_time, side, text }) => {
    const whom = make("strong", "", `To ${side ?? "all"}`);
    const line = make("p", "message", make("span", "dim", clock(mission_time)), whom, text);
    line.dataset.side = side ?? "all";
    // A talkative mod must not push people's lines out.
    const earlier = byId("chat").querySelectorAll(".message");
    if (earlier.length >= MOST_MESSAGES) earlier[0].remove();
    appendLine(byId("chat"), line);
  });
  onSubmit("chat-form", () => {
    const text = input.value.trim();
    if (!text) return;
    const how = isAdmin ? JSON.parse(voice.value) : {};
    if (isAdmin && voices.hasGone()) toast(`Nothing was sent: ${how.player} has left. Choose another voice.`);
    else if (send({ type: "chat", text, ...how })) input.value = "";
  });
}
