import { render } from "preact";
import { LocationProvider } from "preact-iso/router";
import { App } from "./app";
import "./styles/base.css";
import "./styles/controls.css";
import "./styles/shell.css";
import "./styles/lists.css";
import "./styles/task.css";
import "./styles/step.css";
import "./styles/compare.css";
import "./styles/charts.css";
import "./styles/skills.css";
import "./styles/approvals.css";
import "./styles/suites.css";

render(
  <LocationProvider>
    <App />
  </LocationProvider>,
  document.body,
);
