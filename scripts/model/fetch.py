"""Gets a model from Hugging Face as a GGUF file, and prints the file's path."""

import argparse
import json
import os
import sys
from pathlib import Path

from convert import CHECKPOINT_FILES, convert, is_convertible
from huggingface_hub import (
    get_hf_file_metadata,
    hf_hub_download,
    hf_hub_url,
    list_repo_files,
    try_to_load_from_cache,
)

PREFERRED_QUANTIZATIONS = ("q4_k_m", "q8_0")
LARGE_BYTES = 50_000_000


def fetch(name: str, folder: Path) -> Path:
    """`name` is OWNER/REPO or OWNER/REPO/FILE."""
    parts = name.split("/", 2)
    repo = "/".join(parts[:2])
    if len(parts) == 3:
        return download(repo, parts[2], folder)

    converted = folder / "converted" / f"{repo}.gguf"
    if converted.exists():
        return converted
    published = [file for file in list_repo_files(repo) if file.endswith(".gguf")]
    if published:
        return download(repo, choose_file(published), folder)
    download_and_convert(repo, converted, folder)
    return converted


def choose_file(files: list[str]) -> str:
    for quantization in PREFERRED_QUANTIZATIONS:
        for file in files:
            if file.lower().endswith(f"{quantization}.gguf"):
                return file
    if len(files) > 1:
        raise ValueError(f"add one of its files to the name: {', '.join(files)}")
    return files[0]


def download(repo: str, file: str, folder: Path) -> Path:
    cached = try_to_load_from_cache(repo, file, cache_dir=folder / "hub")
    if isinstance(cached, str):
        return Path(cached)
    size = get_hf_file_metadata(hf_hub_url(repo, file)).size or 0
    if size >= LARGE_BYTES:
        print(f"Downloading {size / 1e9:.1f} GB from Hugging Face: {repo}", file=sys.stderr)
    return Path(hf_hub_download(repo, file, cache_dir=folder / "hub"))


def download_and_convert(repo: str, target: Path, folder: Path) -> None:
    config = download(repo, "config.json", folder)
    if not is_convertible(json.loads(config.read_bytes())):
        raise ValueError("it has no .gguf file, and only SmolLM2 checkpoints can be converted")
    for file in CHECKPOINT_FILES:
        download(repo, file, folder)

    print(f"Converting {repo} to GGUF, once.", file=sys.stderr)
    os.nice(19)  # The quickstart may be building meanwhile.
    target.parent.mkdir(parents=True, exist_ok=True)
    unfinished = target.with_suffix(".unfinished")
    convert(config.parent, unfinished)
    unfinished.replace(target)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", help="OWNER/REPO or OWNER/REPO/FILE.gguf")
    parser.add_argument("--folder", type=Path, required=True, help="where models are kept")
    arguments = parser.parse_args()
    try:
        print(fetch(arguments.name, arguments.folder))
    except KeyboardInterrupt:
        sys.exit(130)
    except Exception as error:  # noqa: BLE001 (the network, the hub and the disk share no base)
        reason = str(error.__cause__ or error).strip().partition("\n")[0]
        sys.exit(f"Could not get {arguments.name}: {reason}")


if __name__ == "__main__":
    main()
