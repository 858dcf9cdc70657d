"""The flags that name a language model."""

import argparse


def add_model_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("language model")
    group.add_argument(
        "--llm",
        metavar="URL",
        help="an OpenAI-compatible server, with its key in LSCG_API_KEY (default: run here)",
    )
    group.add_argument(
        "--model",
        metavar="NAME",
        help="default: the server's only model, or here SmolLM2-1.7B-Instruct",
    )
