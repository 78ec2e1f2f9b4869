// A database with Whytap's tables, the service on it, and the loads of load.h.
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { psql, startCloud } from "../../tests/e2e/support/cloud.js";
import {
  assertExit,
  awaitOutput,
  BIN,
  cloudService,
  launch,
} from "../../tests/e2e/support/programs.js";
import { median } from "../lib/figures.js";
import { corpusFile } from "./corpus.js";
import { cpuSeconds } from "./rounds.js";

export const databaseBytes = async (url) =>
  Number(await psql(url, "SELECT pg_database_size(current_database())"));

export class Site {
  #names = 0;

  static async create(newDatabase) {
    const site = new Site();
    site.url = await newDatabase();
    assertExit(await cloudService(["migrate"], { WHYTAP_DATABASE: site.url }), 0);
    site.postmaster = Number.parseInt(await site.ask("SELECT pg_read_file('postmaster.pid')"), 10);
    return site;
  }

  /** The tests' setting for GLib's allocator is not the default, so it is taken out. */
  async serve(scope) {
    this.cloud = await startCloud(scope, { database: this.url, env: { G_SLICE: undefined } });
    return this;
  }

  get pid() {
    return this.cloud.running.child.pid;
  }

  ask(query) {
    return psql(this.url, query);
  }

  cpu() {
    return {
      service: this.cloud ? cpuSeconds(this.pid) : 0,
      postgres: cpuSeconds(this.postmaster),
    };
  }

  cpuSince(before) {
    const now = this.cpu();
    return { service: now.service - before.service, postgres: now.postgres - before.postgres };
  }

  launch(job, count, width, name = `task${++this.#names}`) {
    const args = [job, this.url, this.cloud?.address ?? "", corpusFile, name, count, width];
    return launch(join(BIN, "store-load"), args.map(String));
  }

  /** The median of the times that a load prints, in seconds. */
  async time(...load) {
    const { stdout } = assertExit(await this.launch(...load).ended, 0);
    return median(stdout.match(/[\d.]+/g).map(Number));
  }

  /** The seconds until no decision waits to be indexed. The probe itself takes a little CPU. */
  async catchUp() {
    const wait = `DO $$ DECLARE oldest BIGINT := 0; BEGIN WHILE oldest IS NOT NULL LOOP
      PERFORM pg_sleep(0.02);
      SELECT min(stored_at) INTO oldest FROM search_backlog; COMMIT; END LOOP; END $$`;
    const start = performance.now();
    await this.ask(wait);
    return (performance.now() - start) / 1000;
  }

  /** Stores decisions from a fresh checkpoint, and waits for the service, if any, to index them. */
  async burst(job, count, width, name) {
    await this.ask("CHECKPOINT");
    const running = this.launch(job, count, width, name);
    await awaitOutput(running, "stdout", /started/);
    const before = this.cpu();
    const seconds = Number(assertExit(await running.ended, 0).stdout.split("\n")[1]);
    const lag = this.cloud ? await this.catchUp() : 0;
    const { service, postgres } = this.cpuSince(before);
    return {
      rate: count / seconds,
      lag,
      searchableRate: count / (seconds + lag),
      serviceCpu: service / count,
      postgresCpu: postgres / count,
    };
  }

  /** The CPU time that each of so many hosts costs in a second. */
  async host(job, count) {
    const [WAITS, SETTLING_MS, WATCHING_MS] = [3, 5000, 10_000];
    const running = this.launch(job, WAITS, count);
    await awaitOutput(running, "stdout", /started/);
    await sleep(SETTLING_MS);
    const before = this.cpu();
    await sleep(WATCHING_MS);
    const { service, postgres } = this.cpuSince(before);
    assertExit(await running.ended, 0);
    return (service + postgres) / count / (WATCHING_MS / 1000);
  }
}
