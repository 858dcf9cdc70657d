"""The engine that runs a Hugging Face model in this process."""

import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import torch
import transformers

from lscg.llm.bans import spellings
from lscg.llm.decoding import Bans, SeededSampler, only_these
from lscg.llm.protocol import LENGTH, STOP, TOO_LONG, Reply, Request
from lscg.pretrained import best_device, loading

# Bounds the memory of a batch of long prompts.
_BATCH_TOKENS = 4096
# Tokenizers without a limit report a huge number.
_NO_LIMIT = 10**9


@dataclass(frozen=True)
class _Job:
    position: int
    request: Request
    tokens: list[int]


class EmbeddedEngine:
    """Runs encoder-decoder and decoder-only models. The weights load on first use."""

    def __init__(self, model: str, *, revision: str | None = None, batch_size: int = 16) -> None:
        self._name = model
        self._revision = revision
        self._batch_size = batch_size
        self._config = self._load(transformers.AutoConfig)
        self._tokenizer = self._load(transformers.AutoTokenizer)
        if self._tokenizer.pad_token is None:
            self._tokenizer.pad_token = self._tokenizer.eos_token

    @cached_property
    def context_window(self) -> int | None:
        config = self._config.get_text_config()
        limits = (
            getattr(config, "max_position_embeddings", None),
            getattr(config, "n_positions", None),
            self._tokenizer.model_max_length,
        )
        return next((limit for limit in limits if limit and limit < _NO_LIMIT), None)

    def generate(self, requests: Sequence[Request]) -> Iterator[tuple[int, Reply]]:
        alike: dict[tuple[int, tuple[str, ...]], list[_Job]] = defaultdict(list)
        for position, request in enumerate(requests):
            job = _Job(position, request, self._tokenise(request))
            if self._fits(job):
                alike[request.max_tokens, request.choices].append(job)
            else:
                yield position, Reply("", TOO_LONG, len(job.tokens), 0, 0.0)
        for jobs in alike.values():
            for batch in self._batches(jobs):
                yield from zip((job.position for job in batch), self._run(batch), strict=True)

    def _load(self, auto_class: Any, **options: Any) -> Any:
        with loading(self._name):
            return auto_class.from_pretrained(self._name, revision=self._revision, **options)

    @cached_property
    def _model(self) -> Any:
        device = best_device()
        model = self._load(
            transformers.AutoModelForSeq2SeqLM
            if self._config.is_encoder_decoder
            else transformers.AutoModelForCausalLM,
            # Most CPUs are slow at half precision.
            dtype=self._cpu_dtype() if device.type == "cpu" else "auto",
        )
        # Keep the model's special tokens and drop its sampling preferences: requests decide those.
        own = model.generation_config
        model.generation_config = transformers.GenerationConfig(
            decoder_start_token_id=own.decoder_start_token_id,
            eos_token_id=own.eos_token_id or self._tokenizer.eos_token_id,
            pad_token_id=self._tokenizer.pad_token_id,
        )
        return model.to(device).eval()

    def _cpu_dtype(self) -> torch.dtype:
        native = torch.cpu._is_avx512_bf16_supported()
        return torch.bfloat16 if native and not self._config.is_encoder_decoder else torch.float32

    def _as_text(self, text: str) -> str:
        # A space keeps a control token in the user's text from acting as one.
        for token in self._control_tokens:
            text = text.replace(token, f"{token[0]} {token[1:]}")
        return text

    def _tokenise(self, request: Request) -> list[int]:
        if not self._tokenizer.chat_template:
            shown = [f"{question}\n{answer}\n\n" for question, answer in request.examples]
            text = self._as_text("".join(shown) + request.prompt)
            return self._encode(text, add_special_tokens=True)
        turns = [turn | {"content": self._as_text(turn["content"])} for turn in request.messages]
        chat = self._tokenizer.apply_chat_template(
            turns, add_generation_prompt=True, tokenize=False
        )
        return self._encode(chat)

    @cached_property
    def _control_tokens(self) -> list[str]:
        added = self._tokenizer.added_tokens_decoder.values()
        return [token.content for token in added if token.special]

    def _encode(self, text: str, *, add_special_tokens: bool = False) -> list[int]:
        encoded = self._tokenizer(text, add_special_tokens=add_special_tokens, verbose=False)
        return list(encoded["input_ids"])

    def _new_tokens(self, request: Request) -> int:
        if request.choices:
            return max(len(self._encode(choice)) for choice in request.choices) + 1
        return request.max_tokens

    def _fits(self, job: _Job) -> bool:
        # A decoder-only model's reply shares the window with its prompt.
        reserved = 0 if self._config.is_encoder_decoder else self._new_tokens(job.request)
        return len(job.tokens) + reserved <= (self.context_window or _NO_LIMIT)

    def _batches(self, jobs: list[_Job]) -> Iterator[list[_Job]]:
        """Batch prompts of like length, so that little is spent on padding."""
        jobs = sorted(jobs, key=lambda job: -len(job.tokens))
        start = 0
        while start < len(jobs):
            size = max(1, min(self._batch_size, _BATCH_TOKENS // len(jobs[start].tokens)))
            yield jobs[start : start + size]
            start += size

    def _run(self, batch: list[_Job]) -> list[Reply]:
        model, settings = self._model, batch[0].request
        started = time.perf_counter()
        inputs = self._tokenizer.pad(
            {"input_ids": [job.tokens for job in batch]},
            padding_side="right" if self._config.is_encoder_decoder else "left",
            return_tensors="pt",
        ).to(model.device)
        # The output opens with the decoder's start token, or else with the prompt.
        start = 1 if self._config.is_encoder_decoder else inputs["input_ids"].shape[1]
        end_tokens = torch.tensor(model.generation_config.eos_token_id).flatten().tolist()
        choices = [self._encode(choice) for choice in settings.choices]
        banned = [
            [self._encode(text) for word in job.request.banned for text in spellings(word.strip())]
            for job in batch
        ]
        banned = [[tokens for tokens in row if tokens] for row in banned]
        output = model.generate(
            **inputs,
            max_new_tokens=self._new_tokens(settings),
            logits_processor=[
                Bans(banned, start=start),
                SeededSampler([job.request for job in batch]),
            ],
            prefix_allowed_tokens_fn=(
                only_these(choices, start=start, end_token=end_tokens[0]) if choices else None
            ),
        )
        latency_s = time.perf_counter() - started
        return [
            self._reply(job, tokens, end_tokens, latency_s)
            for job, tokens in zip(batch, output[:, start:].tolist(), strict=True)
        ]

    def _reply(
        self, job: _Job, tokens: list[int], end_tokens: list[int], latency_s: float
    ) -> Reply:
        end = next((at for at, token in enumerate(tokens) if token in end_tokens), None)
        return Reply(
            text=self._tokenizer.decode(tokens[:end], skip_special_tokens=True),
            finish_reason=LENGTH if end is None else STOP,
            prompt_tokens=len(job.tokens),
            completion_tokens=len(tokens) if end is None else end + 1,
            latency_s=latency_s,
        )
