"""Time the encoder against minicons and plain batched transformers, in one run, and compare the vectors.

    python -m benchmarks.encoding --peer PEER_VENV/bin/python
    python -m benchmarks.encoding corpus/en_wiki_sentences.txt --limit 500 --peer PEER_VENV/bin/python
    python -m benchmarks.encoding --from-config bert

Loading and a warm-up are left out on every side; tokenizing is counted. Both peers read the sentences in file
order, 32 at a time. minicons is called as its documentation shows, and transformers without gradients.

On a GPU each time is the median of five. There ours is timed in full precision and in half, which a run takes if it
passes its probes, and transformers is also timed as someone would tune it: in half precision, 512 sentences at a time.
"""

import argparse
import copy
import csv
import json
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
import transformers
from transformers import PreTrainedModel, PreTrainedTokenizerBase

from benchmarks.data import DATA
from evaluation.encoders.checkpoints import locate
from evaluation.encoders.transformer import Encoder
from evaluation.encoders.uses import Use

HERE = Path(__file__).resolve().parent
PEER_BATCH, TUNED_BATCH = 32, 512
LEAST_COSINE = 0.9999


class Timed(NamedTuple):
    name: str
    seconds: float
    vectors: np.ndarray | None = None


def read_uses(path: Path) -> list[Use]:
    """A sense table's spans, or the middle word of each line of a text file."""
    with path.open(encoding="utf-8") as file:
        if path.suffix == ".tsv":
            rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
            return [Use(row["sentence"], int(row["start"]), int(row["end"])) for row in rows]
        lines = [(line, list(re.finditer(r"(?<!\S)[a-z]+(?!\S)", line))) for line in map(str.strip, file)]
    return [Use(line, *words[len(words) // 2].span()) for line, words in lines if words]


def random_model(model_type: str, uses: list[Use]) -> tuple[PreTrainedModel, PreTrainedTokenizerBase]:
    """A model of the architecture's default size, with a vocabulary learnt from the sentences themselves."""
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(model_type)
    tokenizer = transformers.BertTokenizer().train_new_from_iterator(
        [use.text for use in uses], config.vocab_size, show_progress=False
    )
    tokenizer.model_input_names = ["input_ids", "attention_mask"]
    return transformers.AutoModel.from_config(config).eval(), tokenizer


@torch.inference_mode()
def plain(
    model: PreTrainedModel, tokenizer: PreTrainedTokenizerBase, uses: list[Use], layer: int, batch: int = PEER_BATCH
) -> np.ndarray:
    vectors = []
    for first in range(0, len(uses), batch):
        texts, starts, ends = zip(*uses[first : first + batch], strict=True)
        inputs = tokenizer(
            list(texts), padding=True, padding_side="right", return_offsets_mapping=True, return_tensors="pt"
        )
        left, right = inputs.pop("offset_mapping").unbind(-1)
        inside = ((left < torch.tensor(ends)[:, None]) & (right > torch.tensor(starts)[:, None])).to(model.device)
        states = model(**inputs.to(model.device), output_hidden_states=True).hidden_states[layer]
        vectors.append(((states * inside[..., None]).sum(1) / inside.sum(1, keepdim=True)).float().cpu())
    return torch.cat(vectors).numpy()


def timed(name: str, encode: Callable[[list[Use]], np.ndarray], uses: list[Use], passes: int) -> Timed:
    encode(uses[:PEER_BATCH])
    times = []
    for _ in range(passes):
        began = time.perf_counter()
        vectors = encode(uses)
        times.append(time.perf_counter() - began)
    result = Timed(name, statistics.median(times), vectors)
    first = f" ({len(uses) / times[0]:,.0f} in the first pass)" * (passes > 1)
    print(f"{name:<22}{len(uses) / result.seconds:9,.1f} sentences/s{first}", flush=True)
    return result


def time_minicons(python: str, folder: Path, device: str, uses: list[Use], layer: int) -> float:
    job = json.dumps({"folder": str(folder), "device": device, "uses": uses, "layer": layer, "batch": PEER_BATCH})
    peer = subprocess.run([python, HERE / "encoding_minicons.py"], input=job, text=True, capture_output=True)
    if peer.returncode:
        sys.exit(f"minicons failed:\n{peer.stderr}")
    return float(peer.stdout.split()[-1])


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument(
        "data",
        nargs="?",
        type=Path,
        default="senses/wordnet-simverb-verbs.tsv",
        help="a sense table (.tsv) or a sentence a line; a path, or a name under LEXICURATE_TEST_DATA",
    )
    parser.add_argument("--model", default="bert-base-uncased")
    parser.add_argument("--layer", type=int, default=5)
    parser.add_argument("--limit", type=int, help="use only the first so many sentences")
    parser.add_argument("--device", help="default: CUDA when there is one")
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--peer", metavar="PYTHON", help="the Python of an environment that has minicons")
    source.add_argument("--from-config", metavar="TYPE", help="build a random model, such as bert, with no download")
    arguments = parser.parse_args()
    if not arguments.data.is_file():
        arguments.data = DATA / arguments.data
    if not arguments.data.is_file():
        parser.error(f"{arguments.data} does not exist. Give a data file, or set LEXICURATE_TEST_DATA.")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    uses, layer = read_uses(arguments.data)[: arguments.limit], arguments.layer
    if arguments.from_config:
        model, tokenizer = random_model(arguments.from_config, uses)
        encoder = Encoder.from_model(model, tokenizer, arguments.device)
    else:
        checkpoint = locate(arguments.model)
        encoder = Encoder(checkpoint, arguments.device)
        model = transformers.AutoModel.from_pretrained(checkpoint.folder, dtype=torch.float32).to(encoder.device)
        model = model.get_encoder() if model.config.is_encoder_decoder else model
        tokenizer = transformers.AutoTokenizer.from_pretrained(checkpoint.folder)
        tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token

    tokens = np.mean([len(ids) for ids in tokenizer([use.text for use in uses])["input_ids"]])
    hardware = f"{torch.get_num_threads()} CPU threads" if encoder.device == "cpu" else torch.cuda.get_device_name()
    print(f"{encoder.name}, layer {layer}, {'packed' if encoder.packed else 'generic'} path, {hardware}")
    print(f"{arguments.data.name}: {len(uses):,} sentences, {tokens:.1f} tokens each", flush=True)

    passes = 1 if encoder.device == "cpu" else 5
    ours = [timed("Lexicurate", partial(encoder.encode, layer=layer), uses, passes)]
    peers = [timed("transformers", partial(plain, model, tokenizer, layer=layer), uses, passes)]
    if arguments.peer:
        peers.append(Timed("minicons", time_minicons(arguments.peer, checkpoint.folder, encoder.device, uses, layer)))
        print(f"{'minicons':<22}{len(uses) / peers[-1].seconds:9,.1f} sentences/s")
    if encoder.device != "cpu":
        encoder.try_half_precision()
        ours.append(timed(f"Lexicurate, {encoder.precision}", partial(encoder.encode, layer=layer), uses, passes))
        tuned = partial(plain, copy.deepcopy(model).half(), tokenizer, layer=layer, batch=TUNED_BATCH)
        peers.append(timed("tuned transformers", tuned, uses, passes))

    reference = torch.tensor(peers[0].vectors).double()
    for name, seconds, vectors in ours:
        least = torch.cosine_similarity(torch.tensor(vectors).double(), reference).min().item()
        ratios = ", ".join(f"{peer.seconds / seconds:.2f} times {peer.name}" for peer in peers)
        print(f"{name}: {ratios}. Least cosine with transformers: {least:.8f}")
        if not least >= LEAST_COSINE:
            sys.exit(f"The vectors differ: every cosine should be at least {LEAST_COSINE}.")


if __name__ == "__main__":
    main()
