"""The matcher's tuned constants."""

from pydantic import Field

from recsys.core.parameters import Parameters


class MatchingParameters(Parameters):
    candidates: int = Field(5, ge=1, description="Kept for each product")
    max_postings: int = Field(
        1000, ge=1, description="Read for each product, from its rarest terms"
    )
    min_similarity: float = Field(0.15, description="Of a candidate's title")
    max_shortfall: float = Field(0.35, description="Of that similarity, behind a rival's")
    min_log_odds: float = Field(-6.5, description="Of a pair that is scored a second time")
    same: float = Field(0.45, description="The probability from which a pair is `same`")
    unsure: float = Field(0.15, description="The probability from which a pair is `unsure`")
    doubted: float = Field(0.35, description="The highest probability of a pair that a rule doubts")
    equal_titles: float = Field(
        0.85, description="The least probability of two unrivalled equal titles"
    )
    min_sku_similarity: float = Field(0.4, description="Of titles whose equal SKUs are no accident")
    max_repeats: int = Field(3, description="More products with one barcode or title are not one")
    min_anchors: int = Field(20, description="Sure pairs, from which a habit can be told")
    habitual: float = Field(0.08, description="The share of sure pairs that makes a habit")
    self_training: float = Field(
        0.6, ge=0, le=1, description="The weight of the self-trained score"
    )
    pseudo_label: float = Field(-1.5, description="The log-odds from which a pair is labelled same")
    self_training_variance: float = Field(1, gt=0, description="Of a weight's prior")
    min_purity: float = Field(0.5, description="The mean probability of pairs to be so labelled")
    usual_prior: float = Field(
        0.45, description="The share of a listing's best pairs that are same"
    )
    min_shift: float = Field(-2, description="Of all log-odds, for shops with little in common")
    temperature: float = Field(1.4, gt=0, description="Undoes self-training's overconfidence")
    feature_variance: float = Field(0.02, gt=0, description="Of a feature's change by answers")
    term_variance: float = Field(0.4, gt=0, description="Of a term's weight, learned from answers")
    bias_variance: float = Field(0.5, gt=0, description="Of the intercept's change by answers")
    max_correction: float = Field(2.5, gt=0, description="Of a pair's log-odds, by answers")
    max_labels: int = Field(
        800, ge=1, description="Answers and barcodes that the model is refit on"
    )
    runner_up_weight: float = Field(0.3, description="Of a question on a pair that is not first")
