import React from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { z } from "zod";
import { UserCodeMonitor } from "../../shared/fold/user-code-monitor.ts";
import { answer } from "../../shared/queries/catalogue.ts";
import { QueryContext } from "../../shared/queries/context.ts";
import { queriesOver } from "../../shared/queries/queries-over.ts";
import { STAND_INS } from "../../shared/runtimes/registry.ts";
import { BundleHost } from "../../shared/sandbox/bundle-host.ts";
import { FoldbackError } from "../../shared/values/error.ts";
import { MemorySource, readerOf } from "./memory-source.ts";

export { output, signal } from "./memory-source.ts";

const NO_OUTLINE = { files: [], shapes: [], definitions: [], mounts: [], functions: [] };

/**
 * The catalogue of queries over runs in memory, with no bundler, worker or database. `define` is the project's one
 * file: it is given what the file could import from Smithers or Foldback, and returns the file's exports.
 */
export function inProcess(define, runs = {}, onProgress = undefined) {
  const source = new MemorySource();
  for (const [id, run] of Object.entries(runs)) source.put(id, run);
  const monitor = new UserCodeMonitor({ sandboxed: true });

  async function importFile(path) {
    if (path !== "workflow.tsx") throw new FoldbackError("WORKFLOW_MISSING", `${path} is missing.`);
    const slice = { own: [], apart: [], words: [], mountIds: [] };
    const bundle = { code: "", root: "/project", xstate: { version: "5", own: true }, slice, liftedCalls: [] };
    const host = new BundleHost(bundle, { reader: {}, monitor, standIns: STAND_INS, makeClock: () => ({}) });
    host.provide({ React: { ...React }, renderToStaticMarkup, z });
    host.loaded(define(host.standIn("smithers"), host));
    return { path, host, outline: async () => NO_OUTLINE };
  }

  const context = new QueryContext({ reader: readerOf(source), importFile, monitor, onProgress });
  const queries = queriesOver((name, input) => answer(context, name, input));

  /** The JSON of `foldback trace`. */
  async function trace(run, options = {}) {
    let text = "";
    let bookmark;
    do {
      const piece = await queries.trace({ run, ...options, bookmark });
      text += piece.text;
      bookmark = piece.next;
    } while (bookmark);
    return JSON.parse(text);
  }

  return { queries, source, trace };
}

/** A file that exports one workflow. `body` is its only component: it gets Smithers' API, and the render's `ctx`. */
export function workflowFile(schemas, body) {
  return (packages) => {
    const made = packages.createSmithers(schemas);
    const api = { ...packages, ...made, h: React.createElement };
    const Body = () => body(api, made.useCtx()) ?? null;
    return {
      default: made.smithers(() => React.createElement(made.Workflow, { name: "w" }, React.createElement(Body))),
    };
  };
}
