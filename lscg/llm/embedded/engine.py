"""The engine that runs a Hugging Face model in this process."""

import time
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from functools import cached_property
from typing import Any

import torch
import transformers

from lscg.llm.embedded.attention import use_grouped_attention
from lscg.llm.embedded.batching import Job, decode_all
from lscg.llm.embedded.int8 import quantise
from lscg.llm.embedded.partial_reply import PartialReply
from lscg.llm.embedded.precision import WEIGHT_BITS, Precision, fastest_precision
from lscg.llm.embedded.prefix_cache import PrefixCache, can_share_prefixes
from lscg.llm.embedded.sampling import Bans, SeededSampler, only_these
from lscg.llm.protocol import LENGTH, STOP, TOO_LONG, Reply, Request
from lscg.pretrained import best_device, load, use_onednn

# Bounds the memory of a batch of long prompts.
_BATCH_TOKENS = 4096
_GPU_CACHE_TOKENS = 16384
# Tokenizers without a limit report a huge number.
_NO_LIMIT = 10**9
# Some chat templates print the date, so a stored call's real prompt would change every day.
_TEMPLATES_DATE = datetime(2025, 7, 1, tzinfo=UTC)


class EmbeddedEngine:
    """Runs encoder-decoder and decoder-only models. The weights load on first use."""

    def __init__(
        self,
        model: str,
        *,
        revision: str | None = None,
        batch_size: int = 32,
        float32: bool = False,
        variables: Mapping[str, Any] | None = None,
    ) -> None:
        """`float32` gives up the faster, smaller arithmetic that this machine may have.

        `variables` go to the model's chat template.
        """
        self._variables = {"strftime_now": _TEMPLATES_DATE.strftime, **(variables or {})}
        self._name = model
        self._revision = revision
        self._batch_size = batch_size
        self._config = self._load(transformers.AutoConfig)
        self.precision = Precision.FLOAT32 if float32 else fastest_precision(self._config)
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
        jobs = []
        for position, request in enumerate(requests):
            job = Job(position, request, self.tokenise(request))
            if self._fits(job):
                jobs.append(job)
            else:
                yield position, Reply("", TOO_LONG, len(job.tokens), 0, 0.0)
        if not jobs:
            return
        if can_share_prefixes(self._config):
            tokens = _BATCH_TOKENS if best_device().type == "cpu" else _GPU_CACHE_TOKENS
            for job, reply in decode_all(
                self._cache,
                jobs,
                self._partial_reply,
                batch_size=self._batch_size,
                batch_tokens=tokens,
            ):
                latency_s = time.perf_counter() - reply.started
                yield job.position, self._reply(job, reply.tokens, reply.first_scores, latency_s)
        else:
            for batch in self._batches(jobs):
                yield from zip((job.position for job in batch), self._run(batch), strict=True)

    def _load(self, auto_class: Any, **options: Any) -> Any:
        return load(auto_class, self._name, revision=self._revision, **options)

    @cached_property
    def _model(self) -> Any:
        model = self._load(
            transformers.AutoModelForSeq2SeqLM
            if self._config.is_encoder_decoder
            else transformers.AutoModelForCausalLM,
            # Weights that will be rounded are read from their file as they are, without a copy.
            dtype=torch.float32 if self.precision is Precision.FLOAT32 else "auto",
        )
        if self.precision in WEIGHT_BITS:
            quantise(model, WEIGHT_BITS[self.precision])
        # Keep the model's special tokens and drop its sampling preferences: requests decide those.
        own = model.generation_config
        model.generation_config = transformers.GenerationConfig(
            decoder_start_token_id=own.decoder_start_token_id,
            eos_token_id=own.eos_token_id or self._tokenizer.eos_token_id,
            pad_token_id=self._tokenizer.pad_token_id,
        )
        use_onednn(model.to(best_device()))
        return model.eval()

    @cached_property
    def _cache(self) -> PrefixCache:
        if best_device().type == "cpu":
            use_grouped_attention(self._model)
        return PrefixCache(self._model)

    @cached_property
    def _end_tokens(self) -> list[int]:
        return torch.tensor(self._model.generation_config.eos_token_id).flatten().tolist()

    def _as_text(self, text: str) -> str:
        # A space keeps a control token in the user's text from acting as one.
        for token in self._control_tokens:
            text = text.replace(token, f"{token[0]} {token[1:]}")
        return text

    def tokenise(self, request: Request) -> list[int]:
        if not self._tokenizer.chat_template:
            shown = [f"{request.system}\n\n"] if request.system else []
            shown += [f"{question}\n{answer}\n\n" for question, answer in request.examples]
            text = self._as_text("".join(shown) + request.prompt)
            # A model can't start from nothing.
            return self._encode(text, add_special_tokens=True) or [self._tokenizer.eos_token_id]
        turns = [turn | {"content": self._as_text(turn["content"])} for turn in request.messages]
        chat = self._tokenizer.apply_chat_template(
            turns, **{**self._variables, "add_generation_prompt": True, "tokenize": False}
        )
        return self._encode(chat)

    @cached_property
    def _control_tokens(self) -> list[str]:
        added = self._tokenizer.added_tokens_decoder.values()
        return [token.content for token in added if token.special]

    def _encode(self, text: str, *, add_special_tokens: bool = False) -> list[int]:
        encoded = self._tokenizer(text, add_special_tokens=add_special_tokens, verbose=False)
        return list(encoded["input_ids"])

    def _decode(self, tokens: list[int]) -> str:
        return str(self._tokenizer.decode(tokens, skip_special_tokens=True))

    def _new_tokens(self, request: Request) -> int:
        if request.choices:
            return max(len(self._encode(choice)) for choice in request.choices) + 1
        return request.max_tokens

    def _fits(self, job: Job) -> bool:
        # A decoder-only model's reply shares the window with its prompt.
        reserved = 0 if self._config.is_encoder_decoder else self._new_tokens(job.request)
        return len(job.tokens) + reserved <= (self.context_window or _NO_LIMIT)

    def _partial_reply(self, request: Request) -> PartialReply:
        return PartialReply(
            request,
            choices=[self._encode(choice) for choice in request.choices],
            max_tokens=self._new_tokens(request),
            end_tokens=self._end_tokens,
            decode=self._decode,
        )

    def _batches(self, jobs: list[Job]) -> Iterator[list[Job]]:
        """Batch prompts of like settings and length, so that little is spent on padding."""
        alike: dict[tuple[int, tuple[str, ...]], list[Job]] = defaultdict(list)
        for job in jobs:
            alike[job.request.max_tokens, job.request.choices].append(job)
        for group in alike.values():
            group.sort(key=lambda job: -len(job.tokens))
            start = 0
            while start < len(group):
                size = max(1, min(self._batch_size, _BATCH_TOKENS // len(group[start].tokens)))
                yield group[start : start + size]
                start += size

    def _run(self, batch: list[Job]) -> list[Reply]:
        model, settings = self._model, batch[0].request
        started = time.perf_counter()
        inputs = self._tokenizer.pad(
            {"input_ids": [job.tokens for job in batch]},
            padding_side="right" if self._config.is_encoder_decoder else "left",
            return_tensors="pt",
        ).to(model.device)
        # The output opens with the decoder's start token, or else with the prompt.
        start = 1 if self._config.is_encoder_decoder else inputs["input_ids"].shape[1]
        choices = [self._encode(choice) for choice in settings.choices]
        requests = [job.request for job in batch]
        output = model.generate(
            **inputs,
            max_new_tokens=self._new_tokens(settings),
            return_dict_in_generate=True,
            output_logits=bool(choices),
            logits_processor=[
                SeededSampler(requests),
                Bans(requests, start=start, decode=self._decode),
            ],
            prefix_allowed_tokens_fn=(
                only_these(choices, start=start, end_token=self._end_tokens[0]) if choices else None
            ),
        )
        latency_s = time.perf_counter() - started
        return [
            self._reply(job, tokens, output.logits[0][row] if choices else None, latency_s)
            for row, (job, tokens) in enumerate(
                zip(batch, output.sequences[:, start:].tolist(), strict=True)
            )
        ]

    def _reply(
        self, job: Job, tokens: list[int], first_scores: torch.Tensor | None, latency_s: float
    ) -> Reply:
        end = next((at for at, token in enumerate(tokens) if token in self._end_tokens), None)
        text, shares = self._decode(tokens[:end]), tuple[float, ...]()
        if job.request.weighed and first_scores is not None:
            openings = [self._encode(choice)[0] for choice in job.request.choices]
            # Choices that open with the same token can't be weighed by it.
            if len(set(openings)) == len(openings):
                shares = tuple(first_scores[openings].double().softmax(dim=0).tolist())
                text = repr(shares[0])
        return Reply(
            text=text,
            finish_reason=LENGTH if end is None else STOP,
            prompt_tokens=len(job.tokens),
            completion_tokens=len(tokens) if end is None else end + 1,
            latency_s=latency_s,
            shares=shares,
        )
