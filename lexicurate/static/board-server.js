// The steps that need the server: saving, finding targets, and deciding on proposals.
import { $, call, count, say, senses, storedBoard } from "./board-parts.js";
import { draft, edit, load, proposals, revision, setProposals } from "./board-state.js";

export const isFrozen = () => $("save").inert;
function freeze(inert) {
  for (const part of document.querySelectorAll("#board > :not(.savebar), .savebar > :not(#note)")) part.inert = inert;
}

// The board is still while the server has the draft, so that no edit is lost under its reply.
async function withServer(action) {
  const focused = document.activeElement.id;
  if (isFrozen()) return;
  document.activeElement.blur(); // ends any typing
  freeze(true);
  try {
    await action();
  } catch (error) {
    say(error.message, true);
  } finally {
    freeze(false);
    ($(focused) ?? $("proposals").querySelector("button") ?? $("reason")).focus({ preventScroll: true });
  }
}

export const accept = (proposal) =>
  withServer(async () => {
    const { senses: columns, sentences } = await call("POST", `${senses}/proposals/${proposal.id}/try/`, draft.body);
    edit(`Accepted: ${proposal.text}.`, () => (draft.now = { senses: columns, sentences, accepted: [...draft.now.accepted, proposal.id] }));
  });

export const dismiss = (proposal) =>
  withServer(async () => {
    await call("POST", `${senses}/proposals/${proposal.id}/dismiss/`);
    setProposals(proposals.filter((other) => other !== proposal));
    say("Dismissed.");
  });

export const save = (overwrite = false) =>
  withServer(async () => {
    const body = { ...draft.body, revision, overwrite, accepted: draft.now.accepted, message: $("reason").value };
    const state = await call("PUT", `${senses}/board/`, body).catch((error) => {
      $("clash").hidden = error.status !== 409;
      throw error;
    });
    const others = state.revision > revision + 1 && !overwrite ? " The revisions made meanwhile are kept." : "";
    load(state);
    $("reason").value = "";
    say(`Saved as revision ${revision}.${others}`);
  });

export const takeTheirs = () =>
  withServer(async () => {
    load(await storedBoard(draft));
    say(`This is revision ${revision}.`);
  });

export const addSentences = () =>
  withServer(async () => {
    const { sentences } = await call("POST", `${senses}/targets/`, { lemma: draft.lemma, pos: draft.pos, text: $("lines").value });
    const credit = { source: $("source").value.trim(), licence: $("licence").value.trim() };
    edit(`Added ${count(sentences.length, "sentence")}. Give each a sense, or ask the model.`, () => {
      for (const card of sentences) draft.addSentence({ ...card, ...credit });
    });
    $("lines").value = "";
  });
