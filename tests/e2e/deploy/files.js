// The deployment's files, as data.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { assertExit, launch, ROOT } from "../support/programs.js";

/** Runs a command that must succeed, and gives its output. */
export const output = async (command, args, env = process.env) =>
  assertExit(await launch(command, args, { env, input: "" }).ended, 0).stdout;

/** The compose file as Compose itself reads it, for a shell that has only `variables` set. */
export async function readCompose(variables = {}, profile = "*", files = ["compose.yaml"]) {
  const args = ["--project-directory", ROOT, "--env-file", "/dev/null", "--profile", profile];
  args.push(...files.flatMap((name) => ["--file", join(ROOT, name)]));
  const env = { PATH: process.env.PATH, ...variables };
  return JSON.parse(await output("docker-compose", [...args, "config", "--format", "json"], env));
}

/** What a Dockerfile says of the image that it ends with. */
export function readDockerfile(path) {
  const text = readFileSync(join(ROOT, path), "utf8").replaceAll("\\\n", "");
  const stage = text.slice(text.lastIndexOf("\nFROM "));
  const find = (pattern) => pattern.exec(stage)?.[1];
  const assignments = (keyword) =>
    Object.fromEntries(
      [...stage.matchAll(new RegExp(`^${keyword} (\\w+)="?(.*?)"?$`, "gm"))].map((m) => m.slice(1)),
    );
  return {
    user: find(/^USER (.*)/m),
    command: JSON.parse(find(/^CMD (.*)/m)),
    healthcheck: JSON.parse(find(/^HEALTHCHECK .*? CMD (.*)/m)),
    ownFolders: find(/install -d -o \w+ -g \w+ (.*)/).split(/ +/),
    args: assignments("ARG"),
    env: assignments("ENV"),
  };
}
