import torch

from lscg.llm.embedded.batching import Job, decode_all
from lscg.llm.embedded.partial_reply import PartialReply
from lscg.llm.protocol import Request


class Counting:
    """A model whose next token is the last plus one."""

    def __init__(self):
        self.batches = []

    def next_scores(self, sequences):
        self.batches.append(sequences)
        return torch.eye(100)[[sequence[-1] + 1 for sequence in sequences]]


def start(request):
    return PartialReply(
        request, choices=[], max_tokens=request.max_tokens, end_tokens=[0], decode=str
    )


def replies(model, lengths, **bounds):
    jobs = [
        Job(number, Request("", 0, length), [1] * 50 + [10 * number])
        for number, length in enumerate(lengths)
    ]
    return {job.position: draft.tokens for job, draft in decode_all(model, jobs, start, **bounds)}


def test_a_waiting_request_takes_a_finished_ones_place():
    model = Counting()
    finished = replies(model, [3, 1, 2], batch_size=2, batch_tokens=10)
    assert finished == {0: [1, 2, 3], 1: [11], 2: [21, 22]}
    assert [len(batch) for batch in model.batches] == [2, 2, 2]


def test_replies_that_outgrow_the_cache_take_turns_and_lose_nothing():
    model = Counting()
    finished = replies(model, [5, 5, 5], batch_size=3, batch_tokens=4, reply_tokens=3)
    assert finished == {n: list(range(10 * n + 1, 10 * n + 6)) for n in range(3)}
    assert [len(batch) for batch in model.batches[:5]] == [3, 3, 2, 2, 1]


def test_prompts_that_do_not_fit_wait():
    model = Counting()
    replies(model, [1, 1, 1], batch_size=3, batch_tokens=1)
    assert [len(batch) for batch in model.batches] == [2, 1]


def test_growing_replies_push_no_prompt_out_of_the_cache():
    model = Counting()
    replies(model, [9, 9, 9], batch_size=3, batch_tokens=2)
    assert [len(batch) for batch in model.batches] == [3] * 9
