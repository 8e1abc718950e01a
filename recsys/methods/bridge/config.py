"""The constants of the features. A ranker is trained on these values, so `--set` has none."""

from pydantic import Field

from recsys.core.parameters import Parameters


class FeatureConfig(Parameters):
    lsa_rank: int = Field(96, description="Dimensions of the semantic view, without an encoder")
    bigram_weight: float = Field(0.25, description="In the lexical view, beside 1 for words")
    neighbors_within: int = Field(8, description="A product's text neighbours in its own shop")
    power_within: int = Field(2, description="Their weight is their similarity to this power")
    neighbors_across: int = Field(10, description="A product's text neighbours in the other shop")
    power_across: int = Field(4, description="Their weight is their similarity to this power")
    density_neighbors: int = Field(10, description="Neighbours whose mean similarity is a density")
    context: tuple[float, float, float, float, float] = Field(
        (0.05, 0.45, 0.25, 0.15, 0.1),
        description="Weights of a product, one hop, two hops, its brand and its text neighbours",
    )
    cca_landmarks: int = Field(384, description="Products that stand for all in the kernel")
    cca_ridge: float = Field(1.0, description="Regularisation of the CCA")
    cca_rank: int = Field(64, description="Canonical variates kept")
    model_words: int = Field(512, description="Vocabulary of the query-likelihood models")
    dirichlet_prior: float = Field(3.0, description="Their smoothing, in products")
    min_edge_probability: float = Field(0.02, description="Of a pair that the second pass follows")
    graph_rank: int = Field(64, description="Dimensions of the second pass's spectral embedding")
    pass_weights: tuple[float, float] = Field((0.25, 0.75), description="In their mean log-odds")
    heuristic_graph: float = Field(0.3, description="Weight of edges in the heuristic; text has 1")
    heuristic_degree: float = Field(0.8, description="Weight of log degree in the heuristic")
    same_brand_edge: float = Field(0.3, description="An edge's extra share in that degree")
    retrieval: tuple[float, float, float, float] = Field(
        (2.5, 2.5, 0.5, 0.7),
        description="Weights of CCA, log degree, ridge and likelihood, beside 1 for the heuristic",
    )
    best_overall: int = Field(20, description="Candidates taken across rows, for each product")
    margin_floor: float = Field(0.3, description="Deviations added to a row's range of scores")


FEATURES = FeatureConfig()
