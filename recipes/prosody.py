"""Rebuild the prosody scorer from the learners of speechocean762."""

import argparse
import tarfile
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from wenmai.files.models import SHIPPED
from wenmai.speech.contours import Voice
from wenmai.speech.score import measure_reading
from wenmai.speech.scorer import ProsodyScorer
from wenmai.speech.sound import read_sound


@contextmanager
def unpacked(data, *names):
    """A folder that holds these sets of recordings, each in a folder with its manifest."""
    with TemporaryDirectory() as scratch:
        for name in names:
            with tarfile.open(data / "speech" / f"{name}.tar") as archive:
                archive.extractall(Path(scratch, name), filter="data")
        yield Path(scratch)


def learners(data):
    """The manifest, each recording's features, and each of the five experts' scores."""
    with unpacked(data, "l2_english") as folder:
        manifest = pd.read_csv(folder / "l2_english" / "manifest.csv", dtype=str)
        sounds = (read_sound(folder / "l2_english" / name) for name in manifest.file)
        pairs = zip(sounds, manifest.transcript, strict=True)
        features = [measure_reading(sound, text, Voice())[1] for sound, text in pairs]
    return manifest, features, np.array([row.split() for row in manifest.prosodic], float)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of data sets")
    _, features, experts = learners(parser.parse_args().data)
    ProsodyScorer.train(features, experts.mean(axis=1)).save(SHIPPED / "prosody.safetensors")


if __name__ == "__main__":
    main()
