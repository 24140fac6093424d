"""The shapes of log that are known. A further one is a `Shape`, and an entry in `KNOWN`."""

from pytest_soclab.importers.logs.paths import Values, texts
from pytest_soclab.importers.logs.shape import Alert, Entity, Severity, Shape, each


def _marks(*groups: str) -> tuple[frozenset[str], ...]:
    return tuple(frozenset(group.split()) for group in groups)


def _words(text: str, prefix: str = "") -> tuple[str, ...]:
    return tuple(prefix + word for word in text.split())


def _first(values: Values, *paths: str) -> str:
    return next((text for path in paths if path in values for text in texts(values[path])), "")


def _severity(text: str, floors: tuple[int, int, int, int]) -> Severity:
    """From a word, or from a number and the least that is low, medium, high and critical."""
    words: list[Severity] = ["informational", "low", "medium", "high", "critical"]
    if text.isdecimal():
        return words[sum(int(text) >= floor for floor in floors)]
    return next((word for word in words if word == text.lower()), "medium")


_WINDOWS_UNTRUSTED = """
    CommandLine ScriptBlockText ParentCommandLine TaskContent TaskName ServiceName ServiceFileName
    ImagePath QueryName QueryResults TargetFilename TargetObject Details PipeName ObjectName
    RelativeTargetName Image ParentImage ImageLoaded SourceImage TargetImage NewProcessName
    ParentProcessName ProcessName Application CurrentDirectory OriginalFileName Description Product
    Company FileVersion Payload ContextInfo TargetUserName TargetDomainName WorkstationName
    Workstation SourceHostname DestinationHostname
"""


def _windows(prefix: str, *, lower: bool = False) -> Shape:
    """The data of Windows and Sysmon events, which each forwarder puts under its own prefix."""

    def at(text: str) -> tuple[str, ...]:
        return tuple(prefix + (w[0].lower() + w[1:] if lower else w) for w in text.split())

    subject_realm, target_realm, target_sid = at("SubjectDomainName TargetDomainName TargetUserSid")

    def target_exists(values: Values) -> bool:
        return _first(values, target_sid) not in ("", "S-1-0-0")

    return Shape(
        "Windows",
        entities=(
            Entity("account", at("SubjectUserName SubjectUserSid"), subject_realm),
            Entity("account", at("TargetUserName TargetUserSid"), target_realm, when=target_exists),
            *each("account", *at("User")),
            *each("address", *at("IpAddress SourceIp DestinationIp SourceAddress DestAddress")),
        ),
        untrusted=at(_WINDOWS_UNTRUSTED),
        private=dict.fromkeys(at("WorkstationName Workstation SourceHostname"), "host")
        | dict.fromkeys(at("ParentUser SourceUser TargetUser SamAccountName"), "account"),
    )


_FLAT, _NESTED = _windows(""), _windows("EventData.")
_BEAT, _WAZUH = _windows("winlog.event_data."), _windows("data.win.eventdata.", lower=True)
_COMPUTER = ("Hostname", "Computer", "ComputerName")


def _is_outbound(values: Values) -> bool:
    return values.get("Initiated") in (True, "true")


WINDOWS = Shape(
    "Windows",
    marks=_marks(*(f"EventID {computer}" for computer in _COMPUTER)),
    times=_words("TimeCreated UtcTime @timestamp TimeGenerated SystemTime EventTime"),
    entities=(
        *each("host", *_COMPUTER),
        Entity("host", _COMPUTER, facts=(("ip", "SourceIp"),), when=_is_outbound),
        *_FLAT.entities,
        *_NESTED.entities,
    ),
    untrusted=(*_FLAT.untrusted, *_NESTED.untrusted, "Message"),
    reads=("Initiated",),
    private=_FLAT.private | _NESTED.private,
)


def _ocsf_finding(values: Values) -> Alert | None:
    if not 2000 < int(uid if (uid := _first(values, "class_uid")).isdecimal() else 0) < 3000:
        return None
    severity = _first(values, "severity_id")
    return Alert(
        _first(values, "finding_info.title", "finding.title", "class_name") or "Finding",
        _severity("" if severity in ("0", "99") else severity, (2, 3, 4, 5)),
        _first(values, "finding_info.desc", "finding.desc", "message"),
    )


def _ocsf_user(at: str) -> Entity:
    def exists(values: Values) -> bool:
        return f"{at}.uid" in values or _first(values, "status_id") != "2"

    return Entity("account", _words("name uid email_addr", f"{at}."), f"{at}.domain", when=exists)


def _ocsf_entities(at: str) -> tuple[Entity, ...]:
    return (
        Entity("host", (f"{at}device.hostname",), facts=(("ip", f"{at}device.ip"),)),
        _ocsf_user(f"{at}user"),
        _ocsf_user(f"{at}actor.user"),
        *each("address", *_words("device.ip src_endpoint.ip dst_endpoint.ip", at)),
        *each("domain", f"{at}dst_endpoint.domain"),
    )


def _is_sign_in(values: Values) -> bool:
    return _first(values, "class_uid") == "3002"


OCSF = Shape(
    "OCSF",
    marks=_marks("class_uid"),
    times=("time", "time_dt"),
    entities=(
        *_ocsf_entities(""),
        *_ocsf_entities("evidences."),
        Entity("host", ("dst_endpoint.hostname",), when=_is_sign_in),
        *each("host", "resources.hostname"),
        *each("address", "resources.ip"),
    ),
    untrusted=_words("""
        process.cmd_line http_request.user_agent email.subject actor.process.cmd_line message
        file.name query.hostname user.name user.email_addr finding_info.desc finding.desc
        src_endpoint.hostname dst_endpoint.hostname api.request.data raw_data process.name
        process.file process.parent_process http_request url email.from answers unmapped
        evidences.process evidences.file evidences.query evidences.data evidences.user.name
        evidences.user.email_addr observables
    """),
    alert=_ocsf_finding,
    reads=_words("class_uid class_name severity_id status_id finding_info.title finding.title"),
    private={"src_endpoint.hostname": "host", "cloud.account.uid": "number"},
)


def _ecs_alert(values: Values) -> Alert | None:
    if values.get("event.kind") not in ("alert", "signal"):
        return None
    return Alert(
        _first(values, "kibana.alert.rule.name", "rule.name", "event.action") or "Alert",
        # Each source has its own scale for `event.severity`, so only Kibana's word is read.
        _severity(_first(values, "kibana.alert.severity"), (21, 47, 73, 99)),
        _first(values, "kibana.alert.reason", "message"),
    )


def _ecs_user(at: str) -> Entity:
    def exists(values: Values) -> bool:
        has_id = _first(values, f"{at}.id") not in ("", "S-1-0-0")
        return has_id or values.get("event.outcome") != "failure"

    return Entity("account", _words("name id email", f"{at}."), f"{at}.domain", when=exists)


ECS = Shape(
    "ECS",
    marks=_marks(
        *(f"@timestamp {key}" for key in _words("ecs ecs.version winlog event event.kind")),
        *(f"@timestamp {key}" for key in _words("event.action event.category event.code host")),
        *(f"@timestamp {key}" for key in _words("host.name source source.ip user user.name")),
    ),
    times=("@timestamp",),
    entities=(
        Entity(
            "host",
            ("host.name", "host.hostname", "winlog.computer_name"),
            facts=(("ip", "host.ip"),),
        ),
        _ecs_user("user"),
        _ecs_user("user.target"),
        *each("address", "source.ip", "destination.ip", "client.ip", "server.ip"),
        *_BEAT.entities,
    ),
    untrusted=(
        *_words("""
            process.command_line user_agent.original email.subject message url.original url.full
            url.path url.query url.domain dns.question.name file.name file.path user.name user.email
            user.target.name user.target.email process.parent.command_line process.name
            process.executable process.args process.parent.args powershell.file.script_block_text
            registry.path registry.data.strings http.request.referrer http.request.body.content
            source.domain destination.domain tls.client.server_name dns.answers
            kibana.alert.reason event.original related.user
        """),
        *_BEAT.untrusted,
    ),
    secret=_words("authorization cookie", "http.request.headers."),
    alert=_ecs_alert,
    reads=_words("""
        event.kind event.action event.outcome rule.name kibana.alert.rule.name kibana.alert.severity
    """),
    private={"agent.name": "host", "cloud.account.id": "number"} | _BEAT.private,
)


def _wazuh_alert(values: Values) -> Alert | None:
    title = _first(values, "rule.description")
    return Alert(title, _severity(_first(values, "rule.level"), (3, 7, 12, 15))) if title else None


WAZUH = Shape(
    "Wazuh",
    marks=_marks(
        *("agent manager", "timestamp rule agent", "timestamp decoder location"),
        *("agent.name manager.name", "timestamp rule.level agent.name"),
    ),
    times=("timestamp", "@timestamp"),
    entities=(
        Entity("host", ("agent.name",), facts=(("ip", "agent.ip"),)),
        *each("account", "data.dstuser"),
        *each("address", "data.srcip", "data.dstip", "data.src_ip", "data.dest_ip"),
        *_WAZUH.entities,
    ),
    untrusted=(
        *_words("""
            full_log data.url data.command data.srcuser previous_output syscheck.path syscheck.diff
            data.audit.command data.audit.execve data.win.system.message
        """),
        *_WAZUH.untrusted,
    ),
    alert=_wazuh_alert,
    reads=("rule.description", "rule.level"),
    private=dict.fromkeys(
        _words("manager.name predecoder.hostname data.win.system.computer"), "host"
    )
    | {"data.srcuser": "account"}
    | _WAZUH.private,
)


def _succeeded(values: Values) -> bool:
    return "errorCode" not in values


_CALLER = _words("userName sessionContext.sessionIssuer.userName arn", "userIdentity.")

CLOUDTRAIL = Shape(
    "CloudTrail",
    marks=_marks("eventSource eventName", "eventTime eventName"),
    times=("eventTime",),
    entities=(
        Entity("account", _CALLER),
        Entity("account", ("responseElements.user.userName", "responseElements.user.arn")),
        *each("address", "sourceIPAddress"),
        Entity(
            "key", ("userIdentity.accessKeyId",), facts=tuple(("owner", p) for p in _CALLER[:2])
        ),
        Entity(
            "key",
            ("responseElements.accessKey.accessKeyId",),
            facts=(("owner", "responseElements.accessKey.userName"),),
        ),
        Entity("bucket", ("requestParameters.bucketName",), when=_succeeded),
    ),
    untrusted=("userAgent", "errorMessage", "requestParameters"),
    secret=_words(
        "credentials.sessionToken credentials.secretAccessKey accessKey.secretAccessKey",
        "responseElements.",
    ),
    reads=("errorCode",),
    private=dict.fromkeys(("userIdentity.accountId", "recipientAccountId"), "number")
    | {"responseElements.credentials.accessKeyId": "key"},
)


def _zeek_notice(values: Values) -> Alert | None:
    note = _first(values, "note")
    return Alert(note, description=_first(values, "msg")) if note else None


ZEEK = Shape(
    "Zeek",
    marks=_marks(*(f"ts {key}" for key in _words("id.orig_h uid uids fuid note _path peer"))),
    times=("ts",),
    entities=(
        Entity("host", ("host_name",), "domain", facts=(("ip", "assigned_addr"),)),
        *each("address", *_words("id.orig_h id.resp_h src dst client_addr assigned_addr")),
    ),
    untrusted=_words("""
        user_agent subject query uri server_name referrer filename answers host host_name
        client_fqdn username user client mailfrom from issuer msg sub
    """),
    secret=("password",),
    alert=_zeek_notice,
    reads=("note",),
    private={"client_fqdn": "host", "hostname": "host", "user": "account"},
)

KNOWN = (CLOUDTRAIL, OCSF, WAZUH, WINDOWS, ZEEK, ECS)
"""A record has the first of these that fits it."""

IN_UTC = {"UtcTime", "SystemTime", "TimeGenerated", "eventTime"}
"""Fields whose times are in UTC by definition, whether they say so or not."""
