"""The paper's own figures, in the shape of our metrics files. None comes from this code."""

from typing import Any

_SENTENCES = 1000
_SIZES = ("f100", "f500", "f1000")
_SMALL, _LARGE = "DeepSeek-R1-Distill 8B", "DeepSeek-R1-Distill 70B"

# Accuracy, recall and precision in percent, at each size.
_TABLE_2 = {
    _SMALL: {
        "simple": [(84.84, 96.52, 80.43), (58.51, 93.86, 56.58), (55.18, 91.53, 54.44)],
        "cot": [(85.96, 94.84, 82.46), (62.04, 94.36, 59.48), (56.87, 88.21, 55.76)],
        "best_of_n": [(86.57, 95.73, 80.87), (61.83, 90.41, 58.35), (55.71, 88.73, 53.48)],
        "explicit": [(62.39, 94.94, 63.34), (52.71, 95.09, 52.56), (51.26, 97.08, 51.15)],
        "rag": [(92.04, 98.56, 86.96), (79.74, 96.93, 71.78), (70.93, 97.13, 63.24)],
        "focusnet": [(92.91, 96.71, 89.69), (80.87, 95.97, 74.26), (72.33, 95.76, 66.50)],
    },
    _LARGE: {
        "simple": [(91.24, 91.17, 91.36), (73.26, 87.47, 70.07), (66.24, 90.07, 61.57)],
        "cot": [(91.45, 91.25, 91.63), (71.14, 88.86, 66.85), (66.94, 88.25, 62.48)],
        "best_of_n": [(89.05, 91.16, 87.47), (70.37, 88.13, 65.42), (61.44, 90.35, 57.62)],
        "explicit": [(62.04, 95.45, 62.60), (53.11, 96.32, 53.29), (51.22, 97.21, 51.48)],
        "rag": [(94.20, 94.47, 93.70), (87.96, 94.44, 83.15), (77.90, 91.24, 72.13)],
        "focusnet": [(94.67, 91.74, 97.16), (88.38, 92.29, 85.52), (82.03, 94.44, 75.12)],
    },
}

# Detected, infraction-free and semantically valid of the invalid sentences, then true negatives.
_INVALID, _VALID = 488, 512
_TABLE_3 = {
    _SMALL: {
        "simple": [(463, 290, 160, 316), (334, 120, 37, 294), (304, 81, 19, 258)],
        "focusnet": [(481, 360, 208, 325), (464, 248, 105, 239), (444, 154, 58, 215)],
    },
    _LARGE: {
        "simple": [(486, 411, 302, 370), (460, 252, 173, 306), (436, 134, 87, 286)],
        "focusnet": [(482, 404, 294, 334), (480, 307, 217, 278), (480, 241, 166, 215)],
    },
}

DETECTION_KEYS = ("accuracy", "recall", "precision", "f1")
GROUNDING_KEYS = ("generic_mri_1", "generic_mri_5", "specific_mri_1", "specific_mri_5")
_TABLES_4_AND_5 = {
    "default": (0.86, 0.95, 0.80, 0.87, 0.32, 0.62, 0.54, 0.76),
    "no_attention": (0.85, 1.00, 0.76, 0.87, 0.34, 0.61, 0.56, 0.77),
    "commongen_only": (0.84, 0.89, 0.81, 0.85, 0.20, 0.42, 0.38, 0.61),
    "knn_head": (0.87, 0.93, 0.83, 0.87, 0.31, 0.62, 0.54, 0.76),
    "no_contrastive": (0.79, 0.73, 0.82, 0.77, 0.01, 0.04, 0.01, 0.04),
    "string_checker": (1.00, 1.00, 1.00, 1.00),
}

WORD_CHECKER: dict[str, Any] = {
    model: {
        strategy: {
            size: {"n": _SENTENCES, "accuracy": a / 100, "recall": r / 100, "precision": p / 100}
            for size, (a, r, p) in zip(_SIZES, cells, strict=True)
        }
        for strategy, cells in rows.items()
    }
    for model, rows in _TABLE_2.items()
}
MODERATOR: dict[str, Any] = {
    model: {
        strategy: {
            size: {
                "n_invalid": _INVALID,
                "n_valid": _VALID,
                "detected": detected / _INVALID,
                "infraction_free": clean / _INVALID,
                "semantically_valid": same / _INVALID,
                "true_negative": untouched / _VALID,
            }
            for size, (detected, clean, same, untouched) in zip(_SIZES, cells, strict=True)
        }
        for strategy, cells in rows.items()
    }
    for model, rows in _TABLE_3.items()
}
ABLATION = {
    variant: dict(zip(DETECTION_KEYS + GROUNDING_KEYS, row, strict=False))
    for variant, row in _TABLES_4_AND_5.items()
}
LARGEST_MODEL = _LARGE
