types:
  ModelSummary:
    id: The entry's UUID. If `source` is `custom`, give it as `custom_model_id` to choose the model.
    modelId: Give this as `model_name` to choose a `system` model. A custom model has `custom:<id>` here, which chooses nothing.
    provider: Give this as `model_provider` to choose a `system` model. A custom model has `CUSTOM_` and its protocol here, which is refused as an argument.
    displayName: What to show when a person chooses a model. In a `model_config`, use `model_id`.
    modelName: What Nexus calls the model in its requests to the provider. To choose the model, use `model_id`.
    contextSize: How many tokens the model can consider at once. `None` if that is not reported.
    streaming: Whether the model can send its reply piece by piece.
    thinkingDialect: Which provider's style of thinking settings the model takes. `None` if it has no thinking mode.
    supportsThinking: "Deprecated: read `thinking_dialect`. `True` when that is one of the `anthropic-` values."
    supportsReasoning: "Deprecated: read `thinking_dialect`. `True` when that is `openai-reasoning` or `kimi-effort`."
    deprecated: "`True` for a model that is being phased out. It still works."
    source: "`system` if Nexus provides the model, and `custom` if you added it with `custom_models.create`."
