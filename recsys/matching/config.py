"""The matcher's tuned constants."""

from pydantic import Field

from recsys.core.parameters import Parameters


class LikenessParameters(Parameters):
    """How nearly one term stands for another, from 0 to 1. The model is trained on these."""

    truncated: float = Field(0.9, description="A word and its beginning")
    misspelt: float = Field(0.85, description="Words that are one letter apart")
    inflected: float = Field(0.8, description="A word with another ending")
    contracted: float = Field(0.7, description="A word without its middle")
    same_stem: float = Field(0.6, description="Words that begin alike")
    initial: float = Field(0.4, description="A word and its first letter or two")
    rescaled: float = Field(0.9, description="Numbers that are equal or a thousand times apart")
    embedded_word: float = Field(0.9, description="A word inside the other's unspaced title")
    embedded_number: float = Field(0.5, description="A number inside the other's unspaced title")
    min_missing: float = Field(0.3, description="Unlikeness from which the description is searched")


class ContextParameters(Parameters):
    """Of the features that depend on other pairs. The model is trained on these."""

    min_log_odds: float = Field(-6.0, description="Of a first score, and of an absent runner-up")
    max_log_odds: float = Field(10, description="Of a first score")
    min_counted: float = Field(0.3, description="The probability from which a best pair counts")
    min_sure: float = Field(0.5, description="The probability from which a best pair is sure")
    near_miss_weight: float = Field(5, description="Of a beaten pair, times its probability")
    contest_shift: float = Field(1, description="Of log-odds, before belief propagation")
    contest_rounds: int = Field(5, ge=0, description="Of belief propagation")
    decoy_shift: float = Field(3, description="Of log-odds, in the prior share of higher decoys")
    decoy_shrinkage: float = Field(20, gt=0, description="The weight of that prior, in pairs")
    decoy_smoothing: float = Field(0.002, gt=0, description="Added to that share")
    min_priced: int = Field(10, ge=1, description="Sure pairs that tell a price level")
    price_spread: float = Field(0.2, description="The prior spread of log price ratios")
    price_shrinkage: float = Field(5, gt=0, description="The weight of that prior, in pairs")
    price_smoothing: float = Field(0.02, gt=0, description="Added to that spread")
    drop_rate: float = Field(0.2, description="The prior share of terms that the other shop omits")
    drop_shrinkage: float = Field(10, gt=0, description="The weight of that prior, in terms")
    min_dropped: float = Field(0.3, description="Omissions elsewhere, of a term that is replaced")
    absent: float = Field(0.5, description="Unlikeness from which a term counts as absent")
    similarity_smoothing: float = Field(0.01, gt=0, description="Added to a squared similarity")


class MatchingParameters(Parameters):
    likeness: LikenessParameters = Field(LikenessParameters(), description="Of two terms")
    context: ContextParameters = Field(ContextParameters(), description="Of the second scoring")
    candidates: int = Field(5, ge=1, description="Kept for each product")
    max_postings: int = Field(
        1000, ge=1, description="Read for each product, from its rarest terms"
    )
    min_similarity: float = Field(0.15, description="Of a candidate's title")
    max_shortfall: float = Field(
        0.35, description="Of that similarity, behind the best competitor's"
    )
    min_log_odds: float = Field(-6.5, description="Of a pair that is scored a second time")
    same: float = Field(0.45, description="The probability from which a pair is `same`")
    unsure: float = Field(0.15, description="The probability from which a pair is `unsure`")
    doubted: float = Field(0.35, description="The highest probability of a pair that a rule doubts")
    equal_titles: float = Field(
        0.85, description="The least probability of two equal titles without a competitor"
    )
    min_sku_similarity: float = Field(0.4, description="Of titles whose equal SKUs are no accident")
    min_plausible: float = Field(
        -4.0, description="The log-odds from which rules and barcodes judge a pair"
    )
    barcode_log_odds: float = Field(5, description="The first score of a pair with one barcode")
    sku_evidence: float = Field(20, ge=1, description="Divides the doubt in a pair with one SKU")
    barcode_evidence: float = Field(100, ge=1, description="Likewise, for a repeated barcode")
    same_title_missing: float = Field(0.05, description="The share that a `same title` may lack")
    same_code_likeness: float = Field(0.3, description="From which a reason is `same model code`")
    close_price_gap: float = Field(0.1, description="In log price ratio, of a `close price`")
    max_repeats: int = Field(3, description="More products with one barcode or title are not one")
    min_anchors: int = Field(
        20, description="Sure pairs, from which a systematic difference can be told"
    )
    systematic_share: float = Field(
        0.08, description="Of sure pairs, from which a difference is systematic"
    )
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
