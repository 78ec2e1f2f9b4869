// What an operator comes to the Console for. These files share one service and one browser.
import "./console/answers.js";
import "./console/habits.js";
import "./console/team.js";
import "./console/approvals.js";
import "./console/suites.js";
