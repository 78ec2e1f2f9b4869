// What host-agent itself spends, on a scripted phone with a scripted model, reporting to a cloud.
import { readdirSync, readFileSync } from "node:fs";
import { crc32 } from "node:zlib";
import { startCloud } from "../../tests/e2e/support/cloud.js";
import { finish, startModel, tap } from "../../tests/e2e/support/model.js";
import { startPhone } from "../../tests/e2e/support/phone.js";
import { png } from "../../tests/e2e/support/png.js";
import { assertExit, start } from "../../tests/e2e/support/programs.js";

const WARM_UP_STEPS = 5;
const [WIDTH, HEIGHT] = [1080, 2400];

/** A list of settings with all the attributes that UiAutomator2 gives, of about `kilobytes`. */
function sourceOf(kilobytes) {
  const view = (kind, text, [top, bottom], clickable, inner = "") =>
    `<android.widget.${kind} index="0" package="com.example.shop" class="android.widget.${kind}" text="${text}" resource-id="com.example.shop:id/${kind.toLowerCase()}" checkable="false" checked="false" clickable="${clickable}" enabled="true" focusable="${clickable}" focused="false" long-clickable="false" password="false" scrollable="false" selected="false" bounds="[0,${top}][${WIDTH},${bottom}]" displayed="true">${inner}</android.widget.${kind}>\n`;
  const row = (index, top, height) =>
    view(
      "LinearLayout",
      "",
      [top, top + height],
      true,
      view(
        "RelativeLayout",
        "",
        [top, top + height],
        false,
        view("TextView", `Setting number ${index}`, [top, top + (height >> 1)], false) +
          view("TextView", "Used by two apps", [top + (height >> 1), top + height], false),
      ),
    );
  const count = Math.round((kilobytes * 1000) / row(10, 1000, 50).length);
  const height = Math.floor((HEIGHT - 200) / count);
  const rows = Array.from({ length: count }, (_, index) =>
    row(index, 200 + index * height, height),
  ).join("");
  return (taps) =>
    `<hierarchy width="${WIDTH}" height="${HEIGHT}">${view(
      "FrameLayout",
      "",
      [0, HEIGHT],
      false,
      view("Button", `Tapped ${taps} times`, [0, 200], true) + rows,
    )}</hierarchy>`;
}

/** A picture of a phone's size, with bands of detail as lines of text have. */
function screenshot() {
  return png(WIDTH, HEIGHT, (y) => {
    const row = Buffer.alloc(WIDTH * 4, 255);
    for (let x = 60; y % 120 < 40 && x < 800; x++)
      if (crc32(`${x >> 2} ${y >> 2}`) % 3 === 0) row.fill(30, x * 4, x * 4 + 3);
    return row;
  }).toString("base64");
}

/** Of the threads that are alive, which without screenshots are all that there have been. */
const cpuMs = (pid) =>
  readdirSync(`/proc/${pid}/task`)
    .map(
      (thread) =>
        Number.parseInt(readFileSync(`/proc/${pid}/task/${thread}/schedstat`, "utf8"), 10) / 1e6,
    )
    .reduce((sum, each) => sum + each);
const peakMb = (pid) =>
  (/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1] * 1024) / 1e6;

/** Gives `measure({steps, kilobytes, screenshots})`, which gives `{cpu, memory, startUp}`. */
export async function prepareCost(scope) {
  let script;
  const model = await startModel(scope, (view) => script(view));
  const cloud = await startCloud(scope, { env: model.env });
  const picture = screenshot();

  return async ({ steps, kilobytes, screenshots }) => {
    const source = sourceOf(kilobytes);
    const result = {};
    const phone = await startPhone(scope, {
      intercept({ path }) {
        result.startUp ??= performance.now() - startedAt;
        if (path.endsWith("/source"))
          return { json: { sessionId: "scripted", value: source(phone.taps.length) } };
        if (path.endsWith("/screenshot")) return { json: { value: picture } };
      },
    });
    let before;
    script = (view) => {
      model.requests.length = 0;
      const { pid } = agent.child;
      if (phone.taps.length === WARM_UP_STEPS && screenshots === "off") before = cpuMs(pid);
      if (phone.taps.length < WARM_UP_STEPS + steps) return tap(view.find("button", /^Tapped/));
      Object.assign(result, { cpu: before && (cpuMs(pid) - before) / steps, memory: peakMb(pid) });
      return finish({ success: false }); // so that no skill is left for the next run
    };
    const args = [
      "run",
      "Keep tapping",
      ...phone.flags,
      "--max-steps",
      "9999",
      "--screenshots",
      screenshots,
    ];
    const startedAt = performance.now();
    const agent = start("host-agent", args, { ...cloud.hostEnv, G_SLICE: undefined });
    assertExit(await agent.ended, 1);
    return result;
  };
}
