// A scripted model for TodoMVC that explains itself, and at first goes wrong as models do.
import { act, finish, tap, type } from "../support/model.js";

export const GOAL = 'Add "Buy milk" and "Walk the dog", then tick off "Buy milk"';

export function keepTodos(view) {
  const field = view.find("field");
  const [milk, dog] = ["Buy milk", "Walk the dog"].map((todo) => view.all("checkbox", todo)[0]);
  const say = (text, thinking, reply) => ({ ...reply, text, thinking });
  if (field.value) {
    return say(
      "The text is in the field, but the list is still empty, so typing alone added nothing. I will press Enter.",
      "There is no Add button on this screen. A form like this one is sent with Enter.",
      act("press_key", {
        key: "enter",
        previous_outcome: "not_met",
        purpose: "Send what was typed",
        expected_outcome: "“Buy milk” is in the list, and the field is empty",
      }),
    );
  }
  if (!milk) {
    return say(
      "This is the first step. The list is empty, so I will type the first todo.",
      "Two todos to add and one to tick off. The only field on the screen must be for new todos.",
      type(field, "Buy milk", {
        purpose: "Add the first todo",
        expected_outcome: "“Buy milk” is in the list",
      }),
    );
  }
  if (!dog) {
    return say(
      "“Buy milk” is in the list now. I will add the second todo, and press Enter with it.",
      undefined,
      type(field, "Walk the dog", {
        submit: true,
        previous_outcome: "met",
        purpose: "Add the second todo",
        expected_outcome: "Both todos are in the list",
      }),
    );
  }
  if (!milk.state.includes("checked")) {
    return say(
      "Both todos are there. I will tick the box of “Buy milk”.",
      undefined,
      tap(milk, {
        previous_outcome: "met",
        purpose: "Tick off the first todo",
        expected_outcome: "“Buy milk” is struck through, and one item is left",
      }),
    );
  }
  const summary = "Both todos are in the list, and “Buy milk” is ticked off.";
  return say(
    "“Buy milk” is ticked, so the goal is reached.",
    undefined,
    finish({ previous_outcome: "met", summary }),
  );
}
