// Tasks that become a skill and are replayed. Their goals differ only in the buttons that they name,
// and no name is used twice, so a phone can tell which decision reached it.
import { finish, tap } from "../e2e/support/model.js";

const [TAPS, ROWS] = [3, 18];
let count = 0;

/** Puts new buttons on the phone, in turn, so that a tap that comes late still meets its own. */
export function nextReplayableGoal(phone, agentName) {
  const names = Array.from({ length: TAPS }, () => `act.r${++count}`);
  for (const name of names) phone.buttons[phone.buttonsMade++ % ROWS] = name;
  phone.title = "Start";
  return `Tap ${names.map((name) => `"${name}"`).join(", then ")} as ${agentName}`;
}

/** The scripted model's reply to such a goal. Whatever became of a step, it goes on to the next. */
export function replyToReplayableGoal(view) {
  const [, name] = [...view.goal.matchAll(/"(.+?)"/g)][view.history.length] ?? [];
  return name ? tap(view.find("button", name), { purpose: name }) : finish();
}
