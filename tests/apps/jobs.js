// Every job, each with its `app` and an `id` such as wagtail/delete-page. docs/test-bed.md says what
// a job is made of.
import * as django from "./django/jobs.js";
import * as framework7 from "./framework7/jobs.js";
import * as ionic from "./ionic/jobs.js";
import * as tiddlywiki from "./tiddlywiki/jobs.js";
import * as wagtail from "./wagtail/jobs.js";

const APPS = { wagtail, django, ionic, framework7, tiddlywiki };

export const JOBS = Object.entries(APPS).flatMap(([appName, { app, jobs }]) =>
  Object.entries(jobs).map(([name, job]) => ({
    id: `${appName}/${name}`,
    name,
    app,
    start: app.home,
    ...job,
  })),
);
