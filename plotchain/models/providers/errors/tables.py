"""The providers' error codes and, for servers that give none, their words. Codes are written in snake case."""

import re
from enum import Enum


class Cause(Enum):
    """Where several apply, the first one counts."""

    SHORT_WAIT = "wait for the calls in flight"
    ACCOUNT = "the account may not make this call"
    FUNDS = "the quota or credit is spent"
    MODERATION = "a filter blocked the item"
    KEY = "the key was rejected"
    PROXY = "the proxy wants a password"
    NO_IMAGES = "the model takes no images"
    MODEL = "the server does not know this model or address"
    SETTING = "the server rejects a setting"


CODES: dict[str, dict[Cause, str]] = {
    "OpenAI": {
        Cause.MODERATION: "content_policy_violation image_content_policy_violation moderation_blocked bio_policy "
        "cyber_policy misalignment_policy_violation",
        Cause.FUNDS: "insufficient_quota credit_balance_exhausted billing_not_active billing_hard_limit_reached",
        Cause.ACCOUNT: "account_deactivated access_terminated unsupported_country_region_territory "
        "data_residency_mismatch",
        Cause.KEY: "invalid_api_key",
        Cause.MODEL: "model_not_found",
        Cause.SETTING: "unknown_parameter unsupported_parameter",
    },
    "Azure": {
        Cause.MODERATION: "content_filter responsible_aipolicy_violation",
        Cause.MODEL: "deployment_not_found",
    },
    "Anthropic": {
        Cause.FUNDS: "billing_error enforced_spend_limit_reached linked_billing_required",
        Cause.KEY: "authentication_error",
        Cause.ACCOUNT: "organization_on_hold organization_type_not_supported cmek_key_disabled "
        "cmek_key_network_blocked cmek_not_approved",
        Cause.SETTING: "inference_geo_required",
    },
    "Bedrock": {
        Cause.KEY: "unrecognized_client_exception expired_token_exception invalid_signature_exception",
        Cause.ACCOUNT: "access_denied_exception",
        Cause.MODEL: "resource_not_found_exception",
    },
    "Gemini and Vertex": {
        Cause.KEY: "api_key_invalid api_key_service_blocked unauthenticated",
        Cause.FUNDS: "billing_disabled",
        Cause.ACCOUNT: "service_disabled consumer_suspended iam_permission_denied",
    },
    "OpenRouter": {Cause.SHORT_WAIT: "in_flight_budget_exhausted"},
    "Groq": {Cause.MODEL: "model_decommissioned", Cause.ACCOUNT: "organization_restricted"},
    "Alibaba": {Cause.MODERATION: "data_inspection_failed", Cause.FUNDS: "arrearage"},
    "Moonshot": {Cause.FUNDS: "exceeded_current_quota_error"},
    "Z.ai": {Cause.MODERATION: "1301", Cause.FUNDS: "1113", Cause.MODEL: "1211"},
    "MiniMax": {Cause.MODERATION: "1026 1027", Cause.FUNDS: "1008"},
}
# Gateways pass on each other's errors, so every table serves every provider.
CAUSE_OF_CODE = {code: cause for table in CODES.values() for cause, codes in table.items() for code in codes.split()}

# Codes that no table lists, but that name their cause.
CODE_PATTERNS = {
    Cause.FUNDS: re.compile(
        r"spend(ing)?_(limit|cap)|budget_exceeded|insufficient_(\w+_)?(quota|balance|credits?|funds)|payment_required"
        r"|(credits?|balance)_(exhausted|depleted|too_low|not_enough)|out_of_credit"
    ),
    Cause.MODERATION: re.compile(
        r"^(?!.*(unavailable|timeout|service|filter_error|moderation_(error|failed)))"
        r".*(content_(filter|policy|blocked|moderation)|moderation|safety|guardrail|(sensitive|prohibited)_content|flagged)"
    ),
}

# Codes that say no more than a status. They count where the status itself is 200, or a gateway's vague 400.
STATUS_CODES = {
    400: "invalid_request_error invalid_argument failed_precondition validation_exception invalid_prompt "
    "context_length_exceeded invalid_image invalid_image_format invalid_base64_image invalid_image_mode "
    "image_too_large image_too_small image_parse_error image_file_too_large unsupported_image_media_type "
    "empty_image_file invalid_image_url failed_to_download_image image_file_not_found",
    429: "rate_limit_exceeded rate_limit_error rate_limited too_many_requests resource_exhausted throttling_exception "
    "service_quota_exceeded_exception slow_down",
    503: "server_error internal_error overloaded_error overloaded unavailable service_unavailable timeout "
    "model_not_ready_exception model_timeout_exception content_filter_error",
}
STATUS_OF_CODE = {code: status for status, codes in STATUS_CODES.items() for code in codes.split()}

_FILTER = (
    r"(content[ _-](filter|polic|management|safety)|safety (system|filter|polic|check|reason)|moderation|guardrail)"
)
_BLOCKED = r"(blocked|rejected|filtered|flagged|refused|violat|triggered)"
_SETTINGS = r"(reasoning|effort|thinking|media_?resolution|\.detail\b)"
WORDS = {
    Cause.ACCOUNT: re.compile(
        r"\b(account|organi[sz]ation|project|workspace|key) (\S+ )?(is|was|has been) (\w+ )?"
        r"(suspended|deactivated|disabled|terminated|banned|flagged)"
    ),
    Cause.FUNDS: re.compile(
        r"(insufficient|not enough|out of|no remaining) (\w+ )?(balance|credits?|funds)\b"
        r"|\b(balance|credits?|funds) (is |are |has been |have been )?(too low|insufficient|exhausted|depleted|used up)"
        r"|^(?!.*(rate.?limit|too many)).*\b(top[ -]up|recharge|monthly (quota|budget) (is )?(exhausted|exceeded))\b"
        r"|reached your specified .{0,20}usage limits|spending cap|budget has been exceeded|in arrears|余额不足"
        r"|(reached|exceeded|hit)[^.;]{0,30}\bspend(ing)? limit|spend(ing)? limit[^.;]{0,20}(reached|exceeded)"
    ),
    Cause.MODERATION: re.compile(
        r"^(?!.*(unavailable|timed out|timeout|try again later|could not be reached"
        r"|firewall|\bproxy\b|web ?(site|page|filter)|this (site|url)))"
        rf".*({_BLOCKED}[^.;]{{0,60}}{_FILTER}|{_FILTER}[^.;]{{0,40}}{_BLOCKED}"
        r"|\b(input|prompt|image|content|message|output) (was|is|has been) flagged|content violates|content exists risk"
        r"|(contains?|detected|generate)[^.;]{0,30}(inappropriate|unsafe|sensitive|prohibited) content)"
    ),
    Cause.KEY: re.compile(
        r"api[ _]key (is )?(not valid|invalid|expired)|(invalid|incorrect) api[ _]key"
        r"|security token included in the request is (invalid|expired)"
    ),
    Cause.NO_IMAGES: re.compile(
        r"(not|n't) (support|accept)s? (image|vision|multi-?modal)(?!s? (type|format|size|detail|of|larger|over|with))"
        r"|(?<!this )(?<!the )(image|vision)(s|_url| inputs?| content)?( modality)? (is|are) "
        r"(not (supported|enabled)|only supported)"
        r"|not a (multi-?modal|vision)|support image input|missing data required for image input|at most 0 image"
        r"|unknown variant .image_url"
    ),
    Cause.MODEL: re.compile(
        r"(unknown|invalid|no such) model\b(?! (input|output|response))|not a valid model|server is pinned to"
        r"|model identifier is invalid|\bmodel\b\W{1,3}(\S+ )?(does not exist|(is |was )?not found)"
        r"|(unexpected|unknown|invalid|unsupported|no such) (endpoint|route|request url)"
        r"|^cannot post /|^(404 )?not found$"
    ),
    # Every request of a run has the same fields and the same effort. Its image and schema are the item's own.
    Cause.SETTING: re.compile(
        r"^(?!.*\b(images?|schema)\b).*((unsupported|unknown|unrecognized|unexpected)[ _]"
        r"(parameter|request argument|field|name)|extra inputs are not permitted"
        rf"|{_SETTINGS}[^;]{{0,80}}(not support|invalid|should be|must be)"
        rf"|(not support|invalid)[^;]{{0,80}}{_SETTINGS})"
    ),
}
SLOW_DOWN = re.compile(r"rate.?limit|too many (concurrent )?requests|throttl|slow down")
