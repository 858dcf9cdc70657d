PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin

export PATH := $(BIN):$(PATH)
export DVC_NO_ANALYTICS := 1
# Keeps freed matrices for reuse. Mapping them afresh costs a model on the CPU a tenth of its time.
# And asks for huge pages, which are quicker to read the weights from.
export GLIBC_TUNABLES ?= glibc.malloc.mmap_threshold=33554432:glibc.malloc.trim_threshold=1073741824:glibc.malloc.hugetlb=1
ifneq ($(wildcard ../shared/data/mirror),)
export LSCG_MIRROR ?= $(abspath ../shared/data/mirror)
endif

.PHONY: setup run studies chat-models rewriters rules judge ship-judge guard demo sglang serve test lint pytest test-long test-sglang bench

setup: .venv/.installed

.venv/.installed: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo "lscg needs Python 3.11 or newer: make PYTHON=python3.11" >&2; exit 2; }
	$(PYTHON) -m venv .venv
	.venv/bin/pip install --disable-pip-version-check --requirement requirements.txt
	.venv/bin/pip install --disable-pip-version-check --quiet --no-deps --editable .
	@touch $@

run: setup
	@.venv/bin/python -m pipeline.commands.fetch; status=$$?; \
	if [ $$status = 3 ]; then \
		echo "The public data can't be reached, so this runs the demo on the sample corpus." >&2; \
		$(MAKE) demo; \
	elif [ $$status = 0 ]; then \
		.venv/bin/dvc repro && .venv/bin/python -m pipeline.commands.summary; \
	else exit $$status; fi

studies: setup
	.venv/bin/dvc repro studies/dvc.yaml
	.venv/bin/dvc repro report

chat-models: setup
	.venv/bin/dvc repro studies/chat/dvc.yaml
	.venv/bin/dvc repro report

rewriters: setup
	.venv/bin/dvc repro studies/chat/dvc.yaml:rewriters

rules: setup
	.venv/bin/dvc repro studies/rules/dvc.yaml
	@echo "The figures are in metrics/rules.json, and the next make run adds them to the report."

judge: setup
	.venv/bin/dvc repro studies/judge/dvc.yaml
	@echo "The figures are in metrics/rule_judge.json, and the next make run adds them to the report."

# Not a stage: every stage that depends on the library would then wait for the judge.
ship-judge:
	cp models/rule_judge/head.safetensors lscg/rules/judge/
	cp models/rule_judge/adapter.safetensors lscg/focus/rules/

guard: setup
	.venv/bin/dvc repro studies/guard/dvc.yaml
	@echo "The figures are in metrics/guard.json, and the next make run adds them to the report."

demo: setup
	.venv/bin/python -m pipeline.commands.demo
	cd .demo && dvc repro && python -m pipeline.commands.summary
	@echo "These are figures for the sample corpus, in .demo/metrics and .demo/reports. metrics/ is untouched."

# DEVICE is gpu or cpu. Without it, an NVIDIA GPU is used if there is one.
sglang:
	PYTHON=$(PYTHON) tools/install-sglang $(DEVICE)

serve: setup
	.venv/bin/lscg serve

test: lint pytest

lint: setup
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/lint-imports

PYTEST := OMP_NUM_THREADS=1 .venv/bin/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder

pytest: setup
	$(PYTEST) -m 'not sglang'

# Its tests are all in `make test` now.
test-long: pytest

SGLANG_TESTS ?= tests/sglang

test-sglang: setup
	.venv/bin/pytest -m sglang $(SGLANG_TESTS)

BENCHMARKS ?= morphology scanning command documents filters rules judge guard engine agreement throughput sglang store

bench: setup
	$(if $(filter filters,$(BENCHMARKS)),.venv/bin/dvc repro head late)
	$(if $(filter agreement,$(BENCHMARKS)),.venv/bin/dvc repro shortlist@focusnet)
	@for name in $(BENCHMARKS); do .venv/bin/python -m benchmarks.$$name || exit $$?; done
