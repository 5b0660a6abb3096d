CREATE TABLE public._sqlx_migrations (
    version bigint NOT NULL,
    description text NOT NULL,
    installed_on timestamp with time zone DEFAULT now() NOT NULL,
    success boolean NOT NULL,
    checksum bytea NOT NULL,
    execution_time bigint NOT NULL
);
CREATE TABLE public.alarm_signals (
    id bigint NOT NULL,
    details text NOT NULL
);
ALTER TABLE public.alarm_signals ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.alarm_signals_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.api_tokens (
    id bigint NOT NULL,
    secret_hash text NOT NULL,
    user_id bigint,
    name text NOT NULL,
    created_at bigint NOT NULL,
    expires_at bigint,
    used_at bigint
);
ALTER TABLE public.api_tokens ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.api_tokens_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.audit_log (
    id bigint NOT NULL,
    done_at bigint NOT NULL,
    actor text NOT NULL,
    actor_key text NOT NULL,
    action text NOT NULL,
    subject text NOT NULL,
    group_id bigint,
    job_id bigint,
    revision bigint,
    run_id bigint,
    detail text NOT NULL
);
ALTER TABLE public.audit_log ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.audit_log_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.backfill_times (
    backfill_id bigint NOT NULL,
    due_at bigint NOT NULL,
    run_id bigint
);
CREATE TABLE public.backfills (
    id bigint NOT NULL,
    job_id bigint NOT NULL,
    finished_at bigint NOT NULL,
    details text NOT NULL
);
CREATE TABLE public.calendars (
    name_key text NOT NULL,
    spec text NOT NULL
);
CREATE TABLE public.channels (
    id bigint NOT NULL,
    spec text NOT NULL
);
CREATE TABLE public.cleared_due_times (
    due_at bigint NOT NULL,
    job_id bigint NOT NULL
);
CREATE TABLE public.clearings (
    id bigint NOT NULL,
    request text NOT NULL,
    progress text NOT NULL,
    finished_at bigint
);
ALTER TABLE public.clearings ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.clearings_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.counters (
    name text NOT NULL,
    value bigint NOT NULL
);
CREATE TABLE public.deadlines (
    id bigint NOT NULL,
    job_id bigint NOT NULL,
    run_id bigint NOT NULL,
    kind text NOT NULL,
    since bigint NOT NULL,
    check_at bigint NOT NULL
);
ALTER TABLE public.deadlines ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.deadlines_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.deliveries (
    id bigint NOT NULL,
    channel_id bigint NOT NULL,
    address text NOT NULL,
    incident_id bigint NOT NULL,
    created_at bigint NOT NULL,
    notice text NOT NULL,
    state text NOT NULL,
    tries bigint NOT NULL,
    tried_at bigint,
    problem text
);
ALTER TABLE public.deliveries ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.deliveries_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.executor_groups (
    id bigint NOT NULL,
    app text NOT NULL,
    app_key text NOT NULL,
    title text NOT NULL,
    sort_order bigint NOT NULL,
    token text NOT NULL,
    token_number bigint DEFAULT 0 NOT NULL,
    former_token text,
    hand_entered bigint NOT NULL,
    resting text,
    channel_ids text
);
CREATE TABLE public.executors (
    group_id bigint NOT NULL,
    address text NOT NULL,
    list_order bigint NOT NULL,
    announcement text,
    shared_token bigint NOT NULL,
    token_number bigint DEFAULT 0 NOT NULL,
    last_seen_at bigint
);
CREATE TABLE public.failing_jobs (
    job_id bigint NOT NULL,
    run_id bigint NOT NULL,
    since bigint NOT NULL,
    failures bigint NOT NULL
);
CREATE TABLE public.flow_runs (
    root_id bigint NOT NULL,
    job_id bigint NOT NULL,
    via bigint NOT NULL,
    turn bigint NOT NULL,
    run_id bigint NOT NULL,
    fate text NOT NULL,
    stale bigint NOT NULL
);
CREATE TABLE public.flow_steps (
    id bigint NOT NULL,
    root_id bigint NOT NULL,
    run_id bigint NOT NULL
);
ALTER TABLE public.flow_steps ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.flow_steps_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.flows (
    root_id bigint NOT NULL,
    job_id bigint NOT NULL,
    due_at bigint NOT NULL,
    created_at bigint NOT NULL,
    links text NOT NULL
);
CREATE TABLE public.import_memos (
    kind text NOT NULL,
    id bigint NOT NULL,
    memo text NOT NULL
);
CREATE TABLE public.incidents (
    id bigint NOT NULL,
    group_id bigint NOT NULL,
    job_id bigint NOT NULL,
    closed_at bigint NOT NULL,
    wake_at bigint,
    details text NOT NULL
);
CREATE TABLE public.job_cursors (
    job_id bigint NOT NULL,
    revision bigint NOT NULL,
    next_due_at bigint,
    planned_at bigint DEFAULT 0 NOT NULL,
    last_run_id bigint,
    awaited_run_id bigint,
    succeeded_at bigint,
    entangled bigint NOT NULL,
    alarmed bigint DEFAULT 0 NOT NULL,
    routing_memory text NOT NULL
);
CREATE TABLE public.job_links (
    owner_id bigint NOT NULL,
    parent_id bigint NOT NULL,
    child_id bigint NOT NULL,
    waits text
);
CREATE TABLE public.job_revisions (
    job_id bigint NOT NULL,
    revision bigint NOT NULL,
    group_id bigint NOT NULL,
    spec text NOT NULL,
    child_ids text NOT NULL,
    parent_ids text,
    task_changed_at bigint NOT NULL,
    author text NOT NULL,
    remark text,
    saved_at bigint NOT NULL
);
CREATE TABLE public.job_tags (
    tag_key text NOT NULL,
    job_id bigint NOT NULL
);
CREATE TABLE public.jobs (
    id bigint NOT NULL,
    group_id bigint NOT NULL,
    name text NOT NULL,
    name_key text,
    enabled bigint NOT NULL,
    owner_key text,
    task_key text,
    calendar text,
    deleted_at bigint
);
CREATE TABLE public.later_attempts (
    id bigint NOT NULL,
    run_id bigint NOT NULL,
    details text NOT NULL
);
CREATE TABLE public.log_copies (
    attempt_id bigint NOT NULL,
    run_id bigint NOT NULL,
    tries bigint NOT NULL,
    next_try_at bigint,
    next_line bigint,
    content text
);
CREATE TABLE public.recipients (
    channel_id bigint NOT NULL,
    address text NOT NULL,
    not_before bigint NOT NULL,
    broken_since bigint,
    pace text NOT NULL
);
CREATE SEQUENCE public.run_ids
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
CREATE TABLE public.run_totals (
    group_id bigint NOT NULL,
    hour_start bigint NOT NULL,
    stripe bigint NOT NULL,
    succeeded bigint NOT NULL,
    failed bigint NOT NULL,
    timed_out bigint NOT NULL,
    killed bigint NOT NULL,
    lost bigint NOT NULL,
    skipped bigint NOT NULL,
    late_runs bigint NOT NULL,
    late_logs bigint NOT NULL,
    late_worst bigint NOT NULL
);
CREATE TABLE public.runs (
    id bigint NOT NULL,
    job_id bigint NOT NULL,
    group_id bigint NOT NULL,
    revision bigint NOT NULL,
    cause text NOT NULL,
    due_at bigint NOT NULL,
    scheduled_job_id bigint,
    created_at bigint NOT NULL,
    root_id bigint NOT NULL,
    previous_id bigint,
    state text NOT NULL,
    reason text,
    wake_at bigint,
    finished_at bigint,
    details text NOT NULL
);
CREATE TABLE public.sessions (
    secret_hash text NOT NULL,
    user_id bigint NOT NULL,
    expires_at bigint NOT NULL
);
CREATE TABLE public.trigger_keys (
    job_id bigint NOT NULL,
    key_hash text NOT NULL,
    request_hash text NOT NULL,
    run_id bigint NOT NULL,
    created_at bigint NOT NULL
);
CREATE TABLE public.unsuccessful_runs (
    run_id bigint NOT NULL,
    job_id bigint NOT NULL,
    group_id bigint NOT NULL,
    state text NOT NULL,
    failed_at bigint,
    fingerprint bigint
);
CREATE TABLE public.users (
    id bigint NOT NULL,
    name text NOT NULL,
    name_key text NOT NULL,
    password_hash text NOT NULL,
    rights text NOT NULL,
    signed_in_at bigint
);
INSERT INTO public._sqlx_migrations VALUES (1, 'initial', '2026-12-30 00:16:13.28629+00', true, '\xb901fad1003bb3c6fb53beeea654c3c2af980270bacd73dd47a6e947b4e5a161711855d38288cc199413f7f1b3da4793', 188779845);
INSERT INTO public.alarm_signals OVERRIDING SYSTEM VALUE VALUES (19, '{"subject":{"job":100055},"sign":{"trouble":{"kind":"failed","at":1798589825016,"reason":"exit code 3: cannot close","run_id":100000101,"run_state":"failed","due_at":1798589824978,"attempts":1,"attempt_id":100000101,"executor":"http://127.0.0.1:35015/","in_a_row":1,"is_the_jobs_own":true}}}');
INSERT INTO public.api_tokens OVERRIDING SYSTEM VALUE VALUES (1, '8cf360045f15acbe9a24609b8baaa6763531ede3b9a04c2c01415f0740cb6511', NULL, 'recorder', 1798589773906, NULL, 1798589774377);
INSERT INTO public.api_tokens OVERRIDING SYSTEM VALUE VALUES (2, '39bed272d47c5ccb86b98b53163c96afdafad26826a3ccee54d6250c3beda1c5', NULL, 'expiring', 1798589774930, 1801181774930, NULL);
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (1, 1798589773906, '(command line)', '(command line)', 'token_create', 'recorder', NULL, NULL, NULL, NULL, 'does not expire');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (2, 1798589774280, '(command line)', '(command line)', 'import', 'XXL-JOB', NULL, NULL, NULL, NULL, 'groups: 1 new
jobs: 2 new
script versions: 0
users: 1 new
daily totals: 1
runs: 2');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (3, 1798589774364, 'admin', 'admin', 'sign_in', 'admin', NULL, NULL, NULL, NULL, 'from 127.0.0.1');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (4, 1798589774385, 'token recorder', 'token recorder', 'channel_create', 'on-call', NULL, NULL, NULL, NULL, 'webhook: 127.0.0.1');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (5, 1798589774434, 'token recorder', 'token recorder', 'channel_create', 'broken', NULL, NULL, NULL, NULL, 'webhook: 127.0.0.1');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (6, 1798589774464, 'token recorder', 'token recorder', 'group_create', 'billing', 1002, NULL, NULL, NULL, 'title: "" → "账单"
channels: [] → [on-call]');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (7, 1798589774668, 'token recorder', 'token recorder', 'group_create', 'by-hand', 1003, NULL, NULL, NULL, 'title: "" → "by-hand"
channels: [] → [broken]');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (8, 1798589774691, 'token recorder', 'token recorder', 'group_token_change', 'by-hand', 1003, NULL, NULL, NULL, 'overlap of 24 h');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (9, 1798589774777, 'token recorder', 'token recorder', 'group_update', 'by-hand', 1003, NULL, NULL, NULL, 'addresses: [] → [http://127.0.0.1:40989/, http://127.0.0.1:44321/]');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (10, 1798589774802, 'token recorder', 'token recorder', 'executor_out', 'by-hand', 1003, NULL, NULL, NULL, 'http://127.0.0.1:44321/');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (11, 1798589774917, 'token recorder', 'token recorder', 'user_create', 'Bo', NULL, NULL, NULL, NULL, 'billing: none → editor with scripts');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (12, 1798589774930, 'token recorder', 'token recorder', 'token_create', 'expiring', NULL, NULL, NULL, NULL, 'expires in 30 d');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (13, 1798589774971, 'token recorder', 'token recorder', 'group_create', 'gone', 1004, NULL, NULL, NULL, 'title: "" → "gone"');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (14, 1798589775118, 'token recorder', 'token recorder', 'job_create', 'gone/copied', 1004, 100003, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (15, 1798589775118, 'token recorder', 'token recorder', 'script_edit', 'gone/copied', 1004, 100003, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (16, 1798589775149, 'token recorder', 'token recorder', 'job_create', 'gone/lost', 1004, 100004, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (17, 1798589775149, 'token recorder', 'token recorder', 'script_edit', 'gone/lost', 1004, 100004, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (18, 1798589775173, 'token recorder', 'token recorder', 'trigger', 'gone/copied', 1004, 100003, NULL, 100000003, 'params: 0');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (19, 1798589775316, 'token recorder', 'token recorder', 'trigger', 'gone/copied', 1004, 100003, NULL, 100000004, 'params: 1');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (20, 1798589775448, 'token recorder', 'token recorder', 'trigger', 'gone/lost', 1004, 100004, NULL, 100000005, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (21, 1798589777319, 'token recorder', 'token recorder', 'job_create', 'billing/typed', 1002, 100005, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (22, 1798589777319, 'token recorder', 'token recorder', 'script_edit', 'billing/typed', 1002, 100005, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (23, 1798589777337, 'token recorder', 'token recorder', 'trigger', 'billing/typed', 1002, 100005, NULL, 100000006, 'params: it''s \ "typed" 🔔');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (24, 1798589777458, 'token recorder', 'token recorder', 'trigger', 'billing/typed', 1002, 100005, NULL, 100000007, 'params: typed ${belfry.due_at:%F}');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (25, 1798589777583, 'token recorder', 'token recorder', 'trigger', 'billing/typed', 1002, 100005, NULL, 100000008, 'params: typed 2026-12-30');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (26, 1798589777596, 'token recorder', 'token recorder', 'job_create', 'billing/dated', 1002, 100006, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (27, 1798589777596, 'token recorder', 'token recorder', 'script_edit', 'billing/dated', 1002, 100006, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (28, 1798589777618, 'token recorder', 'token recorder', 'trigger', 'billing/dated', 1002, 100006, NULL, 100000009, 'params: day 2026-01-27');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (29, 1798589777738, 'token recorder', 'token recorder', 'trigger', 'billing/dated', 1002, 100006, NULL, 100000010, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (30, 1798589777860, 'token recorder', 'token recorder', 'job_create', 'billing/retried', 1002, 100007, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (31, 1798589777860, 'token recorder', 'token recorder', 'script_edit', 'billing/retried', 1002, 100007, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (32, 1798589777877, 'token recorder', 'token recorder', 'trigger', 'billing/retried', 1002, 100007, NULL, 100000011, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (33, 1798589779069, 'token recorder', 'token recorder', 'job_create', 'billing/broadcast', 1002, 100008, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (34, 1798589779069, 'token recorder', 'token recorder', 'script_edit', 'billing/broadcast', 1002, 100008, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (35, 1798589779084, 'token recorder', 'token recorder', 'trigger', 'billing/broadcast', 1002, 100008, NULL, 100000013, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (36, 1798589780278, 'token recorder', 'token recorder', 'job_create', 'billing/timed-out', 1002, 100009, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (37, 1798589780278, 'token recorder', 'token recorder', 'script_edit', 'billing/timed-out', 1002, 100009, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (38, 1798589780293, 'token recorder', 'token recorder', 'trigger', 'billing/timed-out', 1002, 100009, NULL, 100000016, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (39, 1798589781372, 'token recorder', 'token recorder', 'job_create', 'billing/killed', 1002, 100010, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (40, 1798589781372, 'token recorder', 'token recorder', 'script_edit', 'billing/killed', 1002, 100010, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (41, 1798589781394, 'token recorder', 'token recorder', 'trigger', 'billing/killed', 1002, 100010, NULL, 100000017, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (42, 1798589781746, 'token recorder', 'token recorder', 'trigger', 'billing/killed', 1002, 100010, NULL, 100000018, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (43, 1798589781878, 'token recorder', 'token recorder', 'kill', 'billing/killed', 1002, 100010, NULL, 100000017, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (44, 1798589781897, 'token recorder', 'token recorder', 'job_create', 'by-hand/refused', 1003, 100011, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (45, 1798589781928, 'token recorder', 'token recorder', 'trigger', 'by-hand/refused', 1003, 100011, NULL, 100000019, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (46, 1798589782057, 'token recorder', 'token recorder', 'job_create', 'billing/revised', 1002, 100012, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (47, 1798589782057, 'token recorder', 'token recorder', 'script_edit', 'billing/revised', 1002, 100012, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (48, 1798589782081, 'token recorder', 'token recorder', 'trigger', 'billing/revised', 1002, 100012, NULL, 100000020, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (49, 1798589782208, 'token recorder', 'token recorder', 'job_update', 'billing/revised', 1002, 100012, 2, NULL, 'edited');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (50, 1798589782226, 'token recorder', 'token recorder', 'job_update', 'billing/revised', 1002, 100012, 3, NULL, 'Reverted to revision 1');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (51, 1798589782245, 'token recorder', 'token recorder', 'job_pause', 'billing/revised', 1002, 100012, 4, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (52, 1798589782260, 'token recorder', 'token recorder', 'job_create', 'billing/deleted', 1002, 100013, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (53, 1798589782260, 'token recorder', 'token recorder', 'script_edit', 'billing/deleted', 1002, 100013, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (54, 1798589782275, 'token recorder', 'token recorder', 'trigger', 'billing/deleted', 1002, 100013, NULL, 100000021, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (55, 1798589782421, 'token recorder', 'token recorder', 'job_delete', 'billing/deleted', 1002, 100013, NULL, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (56, 1798589782458, 'token recorder', 'token recorder', 'incident_acknowledge', 'billing/dated', 1002, 100006, NULL, NULL, 'incident 3');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (57, 1798589782482, 'token recorder', 'token recorder', 'incident_close', 'billing/timed-out', 1002, 100009, NULL, NULL, 'incident 5');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (129, 1798589796165, 'token recorder', 'token recorder', 'job_update', 'billing/spread-twice', 1002, 100032, 2, NULL, 'edited');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (133, 1798589806502, 'token recorder', 'token recorder', 'job_create', 'billing/missed-skip', 1002, 100042, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (134, 1798589806502, 'token recorder', 'token recorder', 'script_edit', 'billing/missed-skip', 1002, 100042, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (58, 1798589782501, 'token recorder', 'token recorder', 'incident_silence', 'billing/broadcast', 1002, 100008, NULL, NULL, 'incident 4
until 2027-01-01T00:16:22Z');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (68, 1798589782956, 'token recorder', 'token recorder', 'job_update', 'billing/refunds', 1002, 100016, 2, NULL, 'edited');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (71, 1798589783572, 'token recorder', 'token recorder', 'job_update', 'billing/refunds', 1002, 100016, 3, NULL, 'edited');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (78, 1798589784008, 'token recorder', 'token recorder', 'trigger', 'billing/cleared-parent', 1002, 100019, NULL, 100000038, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (89, 1798589784657, 'token recorder', 'token recorder', 'job_create', 'billing/rate', 1002, 100022, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (90, 1798589784657, 'token recorder', 'token recorder', 'script_edit', 'billing/rate', 1002, 100022, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (123, 1798589784975, 'token recorder', 'token recorder', 'job_create', 'billing/blacked-out', 1002, 100039, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (124, 1798589784975, 'token recorder', 'token recorder', 'script_edit', 'billing/blacked-out', 1002, 100039, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (59, 1798589782515, 'token recorder', 'token recorder', 'job_create', 'billing/extract', 1002, 100014, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (60, 1798589782515, 'token recorder', 'token recorder', 'script_edit', 'billing/extract', 1002, 100014, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (69, 1798589782976, 'token recorder', 'token recorder', 'trigger', 'billing/extract', 1002, 100014, NULL, 100000026, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (84, 1798589784605, 'token recorder', 'token recorder', 'calendar_create', 'blackout', NULL, NULL, NULL, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (131, 1798589806252, 'token recorder', 'token recorder', 'history_clear', 'billing/cleared-cron', 1002, 100040, NULL, NULL, 'runs kept of each job: 1');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (61, 1798589782535, 'token recorder', 'token recorder', 'job_create', 'billing/sales', 1002, 100015, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (62, 1798589782535, 'token recorder', 'token recorder', 'script_edit', 'billing/sales', 1002, 100015, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (70, 1798589783258, 'token recorder', 'token recorder', 'trigger', 'billing/extract', 1002, 100014, NULL, 100000030, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (85, 1798589784614, 'token recorder', 'token recorder', 'job_create', 'billing/daily', 1002, 100020, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (86, 1798589784614, 'token recorder', 'token recorder', 'script_edit', 'billing/daily', 1002, 100020, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (111, 1798589784879, 'token recorder', 'token recorder', 'job_create', 'billing/spread-removed', 1002, 100033, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (112, 1798589784879, 'token recorder', 'token recorder', 'script_edit', 'billing/spread-removed', 1002, 100033, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (117, 1798589784926, 'token recorder', 'token recorder', 'job_create', 'billing/moved-spread', 1002, 100036, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (118, 1798589784926, 'token recorder', 'token recorder', 'script_edit', 'billing/moved-spread', 1002, 100036, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (135, 1798589806518, 'token recorder', 'token recorder', 'job_create', 'billing/missed-fire_once', 1002, 100043, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (136, 1798589806518, 'token recorder', 'token recorder', 'script_edit', 'billing/missed-fire_once', 1002, 100043, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (63, 1798589782563, 'token recorder', 'token recorder', 'job_create', 'billing/refunds', 1002, 100016, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (64, 1798589782563, 'token recorder', 'token recorder', 'script_edit', 'billing/refunds', 1002, 100016, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (105, 1798589784815, 'token recorder', 'token recorder', 'job_create', 'billing/spread-rate', 1002, 100030, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (106, 1798589784815, 'token recorder', 'token recorder', 'script_edit', 'billing/spread-rate', 1002, 100030, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (65, 1798589782610, 'token recorder', 'token recorder', 'job_create', 'billing/report', 1002, 100017, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (66, 1798589782610, 'token recorder', 'token recorder', 'script_edit', 'billing/report', 1002, 100017, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (93, 1798589784697, 'token recorder', 'token recorder', 'job_create', 'billing/delay', 1002, 100024, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (94, 1798589784697, 'token recorder', 'token recorder', 'script_edit', 'billing/delay', 1002, 100024, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (107, 1798589784840, 'token recorder', 'token recorder', 'job_create', 'billing/spread-pending', 1002, 100031, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (108, 1798589784840, 'token recorder', 'token recorder', 'script_edit', 'billing/spread-pending', 1002, 100031, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (67, 1798589782647, 'token recorder', 'token recorder', 'trigger', 'billing/extract', 1002, 100014, NULL, 100000022, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (72, 1798589783619, 'token recorder', 'token recorder', 'flow_resume', 'billing/refunds', 1002, 100016, NULL, 100000030, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (73, 1798589783807, 'token recorder', 'token recorder', 'trigger', 'billing/sales', 1002, 100015, NULL, 100000036, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (76, 1798589783978, 'token recorder', 'token recorder', 'job_create', 'billing/cleared-parent', 1002, 100019, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (77, 1798589783978, 'token recorder', 'token recorder', 'script_edit', 'billing/cleared-parent', 1002, 100019, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (79, 1798589784169, 'token recorder', 'token recorder', 'trigger', 'billing/cleared-parent', 1002, 100019, NULL, 100000040, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (83, 1798589784590, 'token recorder', 'token recorder', 'calendar_create', 'today-off', NULL, NULL, NULL, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (99, 1798589784766, 'token recorder', 'token recorder', 'job_create', 'billing/spread-child', 1002, 100027, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (100, 1798589784766, 'token recorder', 'token recorder', 'script_edit', 'billing/spread-child', 1002, 100027, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (101, 1798589784780, 'token recorder', 'token recorder', 'job_create', 'billing/spread-daily', 1002, 100028, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (102, 1798589784780, 'token recorder', 'token recorder', 'script_edit', 'billing/spread-daily', 1002, 100028, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (74, 1798589783947, 'token recorder', 'token recorder', 'job_create', 'billing/cleared-child', 1002, 100018, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (75, 1798589783947, 'token recorder', 'token recorder', 'script_edit', 'billing/cleared-child', 1002, 100018, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (80, 1798589784307, 'token recorder', 'token recorder', 'history_clear', 'billing/cleared-child', 1002, 100018, NULL, NULL, 'runs kept of each job: 0');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (91, 1798589784679, 'token recorder', 'token recorder', 'job_create', 'billing/rate-hourly', 1002, 100023, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (92, 1798589784679, 'token recorder', 'token recorder', 'script_edit', 'billing/rate-hourly', 1002, 100023, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (97, 1798589784751, 'token recorder', 'token recorder', 'job_create', 'billing/once-later', 1002, 100026, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (98, 1798589784751, 'token recorder', 'token recorder', 'script_edit', 'billing/once-later', 1002, 100026, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (132, 1798589806377, 'token recorder', 'token recorder', 'history_clear', 'billing/cleared-rate', 1002, 100041, NULL, NULL, 'runs kept of each job: 1');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (81, 1798589784430, 'token recorder', 'token recorder', 'history_clear', 'billing/cleared-parent', 1002, 100019, NULL, NULL, 'runs kept of each job: 1');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (82, 1798589784577, 'token recorder', 'token recorder', 'calendar_create', 'around-today', NULL, NULL, NULL, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (87, 1798589784641, 'token recorder', 'token recorder', 'job_create', 'billing/daily-failing', 1002, 100021, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (88, 1798589784641, 'token recorder', 'token recorder', 'script_edit', 'billing/daily-failing', 1002, 100021, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (95, 1798589784722, 'token recorder', 'token recorder', 'job_create', 'billing/once', 1002, 100025, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (96, 1798589784722, 'token recorder', 'token recorder', 'script_edit', 'billing/once', 1002, 100025, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (121, 1798589784958, 'token recorder', 'token recorder', 'job_create', 'billing/day-off', 1002, 100038, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (122, 1798589784958, 'token recorder', 'token recorder', 'script_edit', 'billing/day-off', 1002, 100038, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (127, 1798589785011, 'token recorder', 'token recorder', 'job_create', 'billing/cleared-rate', 1002, 100041, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (128, 1798589785011, 'token recorder', 'token recorder', 'script_edit', 'billing/cleared-rate', 1002, 100041, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (137, 1798589806534, 'token recorder', 'token recorder', 'job_create', 'billing/missed-fire_all', 1002, 100044, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (138, 1798589806534, 'token recorder', 'token recorder', 'script_edit', 'billing/missed-fire_all', 1002, 100044, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (103, 1798589784800, 'token recorder', 'token recorder', 'job_create', 'billing/spread-frequent', 1002, 100029, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (104, 1798589784800, 'token recorder', 'token recorder', 'script_edit', 'billing/spread-frequent', 1002, 100029, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (109, 1798589784860, 'token recorder', 'token recorder', 'job_create', 'billing/spread-twice', 1002, 100032, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (110, 1798589784860, 'token recorder', 'token recorder', 'script_edit', 'billing/spread-twice', 1002, 100032, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (115, 1798589784910, 'token recorder', 'token recorder', 'job_create', 'billing/moved-next', 1002, 100035, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (116, 1798589784910, 'token recorder', 'token recorder', 'script_edit', 'billing/moved-next', 1002, 100035, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (130, 1798589796205, 'token recorder', 'token recorder', 'job_update', 'billing/spread-removed', 1002, 100033, 2, NULL, 'edited');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (113, 1798589784894, 'token recorder', 'token recorder', 'job_create', 'billing/moved-previous', 1002, 100034, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (114, 1798589784894, 'token recorder', 'token recorder', 'script_edit', 'billing/moved-previous', 1002, 100034, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (119, 1798589784942, 'token recorder', 'token recorder', 'job_create', 'billing/moved-pending', 1002, 100037, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (120, 1798589784942, 'token recorder', 'token recorder', 'script_edit', 'billing/moved-pending', 1002, 100037, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (125, 1798589784995, 'token recorder', 'token recorder', 'job_create', 'billing/cleared-cron', 1002, 100040, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (126, 1798589784995, 'token recorder', 'token recorder', 'script_edit', 'billing/cleared-cron', 1002, 100040, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (139, 1798589818690, 'token recorder', 'token recorder', 'backfill_start', 'billing/spread-daily', 1002, 100028, NULL, NULL, 'backfill 1: 3 due times from 2026-12-25T16:00:00Z to 2026-12-28T15:59:59Z');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (140, 1798589819210, 'token recorder', 'token recorder', 'job_create', 'billing/cleared-backfill', 1002, 100045, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (141, 1798589819210, 'token recorder', 'token recorder', 'script_edit', 'billing/cleared-backfill', 1002, 100045, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (142, 1798589819239, 'token recorder', 'token recorder', 'backfill_start', 'billing/cleared-backfill', 1002, 100045, NULL, NULL, 'backfill 2: 3 due times from 2026-12-25T16:00:00Z to 2026-12-28T15:59:59Z');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (143, 1798589819491, 'token recorder', 'token recorder', 'history_clear', 'billing/cleared-backfill', 1002, 100045, NULL, NULL, 'runs kept of each job: 0');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (144, 1798589819622, 'token recorder', 'token recorder', 'job_create', 'billing/backfill-cancelled', 1002, 100046, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (145, 1798589819622, 'token recorder', 'token recorder', 'script_edit', 'billing/backfill-cancelled', 1002, 100046, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (146, 1798589819654, 'token recorder', 'token recorder', 'backfill_start', 'billing/backfill-cancelled', 1002, 100046, NULL, NULL, 'backfill 3: 3 due times from 2026-12-25T16:00:00Z to 2026-12-28T15:59:59Z');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (147, 1798589819798, 'token recorder', 'token recorder', 'backfill_cancel', 'billing/backfill-cancelled', 1002, 100046, NULL, NULL, 'backfill 3');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (148, 1798589819811, 'token recorder', 'token recorder', 'kill', 'billing/backfill-cancelled', 1002, 100046, NULL, NULL, 'all its live runs: 1');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (149, 1798589819962, 'token recorder', 'token recorder', 'job_create', 'billing/backfill-live', 1002, 100047, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (150, 1798589819962, 'token recorder', 'token recorder', 'script_edit', 'billing/backfill-live', 1002, 100047, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (151, 1798589819987, 'token recorder', 'token recorder', 'backfill_start', 'billing/backfill-live', 1002, 100047, NULL, NULL, 'backfill 4: 3 due times from 2026-12-25T16:00:00Z to 2026-12-28T15:59:59Z');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (152, 1798589820135, 'token recorder', 'token recorder', 'job_create', 'billing/live-child', 1002, 100048, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (153, 1798589820135, 'token recorder', 'token recorder', 'script_edit', 'billing/live-child', 1002, 100048, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (154, 1798589820153, 'token recorder', 'token recorder', 'job_create', 'billing/live', 1002, 100049, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (155, 1798589820153, 'token recorder', 'token recorder', 'script_edit', 'billing/live', 1002, 100049, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (156, 1798589820180, 'token recorder', 'token recorder', 'job_create', 'billing/live-delay', 1002, 100050, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (157, 1798589820180, 'token recorder', 'token recorder', 'script_edit', 'billing/live-delay', 1002, 100050, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (158, 1798589820206, 'token recorder', 'token recorder', 'job_create', 'billing/live-held', 1002, 100051, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (159, 1798589820206, 'token recorder', 'token recorder', 'script_edit', 'billing/live-held', 1002, 100051, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (160, 1798589820224, 'token recorder', 'token recorder', 'trigger', 'billing/live-held', 1002, 100051, NULL, 100000093, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (161, 1798589820567, 'token recorder', 'token recorder', 'trigger', 'billing/live-held', 1002, 100051, NULL, 100000094, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (162, 1798589820590, 'token recorder', 'token recorder', 'job_create', 'billing/live-retry', 1002, 100052, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (163, 1798589820590, 'token recorder', 'token recorder', 'script_edit', 'billing/live-retry', 1002, 100052, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (164, 1798589820609, 'token recorder', 'token recorder', 'trigger', 'billing/live-retry', 1002, 100052, NULL, 100000095, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (165, 1798589824136, 'token recorder', 'token recorder', 'trigger', 'billing/live', 1002, 100049, NULL, 100000099, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (166, 1798589824700, 'token recorder', 'token recorder', 'job_create', 'billing/step-child', 1002, 100053, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (167, 1798589824700, 'token recorder', 'token recorder', 'script_edit', 'billing/step-child', 1002, 100053, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (168, 1798589824736, 'token recorder', 'token recorder', 'job_create', 'billing/step-pending', 1002, 100054, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (169, 1798589824736, 'token recorder', 'token recorder', 'script_edit', 'billing/step-pending', 1002, 100054, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (170, 1798589824796, 'token recorder', 'token recorder', 'trigger', 'billing/step-pending', 1002, 100054, NULL, 100000100, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (171, 1798589824943, 'token recorder', 'token recorder', 'job_create', 'billing/signal-pending', 1002, 100055, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (172, 1798589824943, 'token recorder', 'token recorder', 'script_edit', 'billing/signal-pending', 1002, 100055, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (173, 1798589824978, 'token recorder', 'token recorder', 'trigger', 'billing/signal-pending', 1002, 100055, NULL, 100000101, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (174, 1798589825130, 'token recorder', 'token recorder', 'job_create', 'billing/clearing-pending', 1002, 100056, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (175, 1798589825130, 'token recorder', 'token recorder', 'script_edit', 'billing/clearing-pending', 1002, 100056, 1, NULL, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (176, 1798589825154, 'token recorder', 'token recorder', 'trigger', 'billing/clearing-pending', 1002, 100056, NULL, 100000102, '');
INSERT INTO public.audit_log OVERRIDING SYSTEM VALUE VALUES (177, 1798589825306, 'token recorder', 'token recorder', 'history_clear', 'billing/clearing-pending', 1002, 100056, NULL, NULL, 'runs kept of each job: 0');
INSERT INTO public.backfill_times VALUES (1, 1798244198000, 100000081);
INSERT INTO public.backfill_times VALUES (1, 1798330598000, 100000083);
INSERT INTO public.backfill_times VALUES (1, 1798416998000, 100000085);
INSERT INTO public.backfill_times VALUES (2, 1798265819000, 100000087);
INSERT INTO public.backfill_times VALUES (2, 1798352219000, 100000088);
INSERT INTO public.backfill_times VALUES (2, 1798438619000, 100000089);
INSERT INTO public.backfill_times VALUES (3, 1798352219000, NULL);
INSERT INTO public.backfill_times VALUES (3, 1798438619000, NULL);
INSERT INTO public.backfill_times VALUES (3, 1798265819000, 100000090);
INSERT INTO public.backfill_times VALUES (4, 1798438619000, NULL);
INSERT INTO public.backfill_times VALUES (4, 1798265819000, 100000091);
INSERT INTO public.backfill_times VALUES (4, 1798352219000, 100000092);
INSERT INTO public.backfills VALUES (1, 100028, 1798589819131, '{"id":1,"job_id":100028,"group_id":1002,"from":1798214400000,"to":1798473599000,"concurrency":1,"with_followers":true,"repeat_succeeded":false,"total":3,"started_by":"token recorder","created_at":1798589818690,"cancelled":null,"finished_at":1798589819131,"started":3,"reached":1798416998000,"under_way":[]}');
INSERT INTO public.backfills VALUES (2, 100045, 1798589819435, '{"id":2,"job_id":100045,"group_id":1002,"from":1798214400000,"to":1798473599000,"concurrency":1,"with_followers":true,"repeat_succeeded":false,"total":3,"started_by":"token recorder","created_at":1798589819239,"cancelled":null,"finished_at":1798589819435,"started":3,"reached":1798438619000,"under_way":[]}');
INSERT INTO public.backfills VALUES (3, 100046, 1798589819904, '{"id":3,"job_id":100046,"group_id":1002,"from":1798214400000,"to":1798473599000,"concurrency":1,"with_followers":true,"repeat_succeeded":false,"total":3,"started_by":"token recorder","created_at":1798589819654,"cancelled":"cancelled by token recorder","finished_at":1798589819904,"started":1,"reached":1798265819000,"under_way":[]}');
INSERT INTO public.backfills VALUES (4, 100047, 0, '{"id":4,"job_id":100047,"group_id":1002,"from":1798214400000,"to":1798473599000,"concurrency":1,"with_followers":true,"repeat_succeeded":false,"total":3,"started_by":"token recorder","created_at":1798589819987,"cancelled":null,"finished_at":null,"started":2,"reached":1798352219000,"under_way":[100000092]}');
INSERT INTO public.calendars VALUES ('around-today', '{"name":"around-today","description":"","zone":"Asia/Shanghai","working_week":["mon","tue","wed","thu","fri","sat","sun"],"holidays":["2026-12-29 Eve","2026-12-31 元旦"],"working_days":["2026-12-30"],"blackouts":[]}');
INSERT INTO public.calendars VALUES ('today-off', '{"name":"today-off","description":"","zone":"Asia/Shanghai","working_week":["mon","tue","wed","thu","fri","sat","sun"],"holidays":["2026-12-30"],"working_days":["2026-12-31"],"blackouts":[]}');
INSERT INTO public.calendars VALUES ('blackout', '{"name":"blackout","description":"","zone":"Asia/Shanghai","working_week":["mon","tue","wed","thu","fri","sat","sun"],"holidays":[],"working_days":[],"blackouts":["2026-12-30 08:16..2026-12-31 08:16 Migration"]}');
INSERT INTO public.channels VALUES (1, '{"name":"on-call","type":"webhook","url":"http://127.0.0.1:44321/up","secret":"whsec_zGZuY0ebbvj0TiKaDyDXqMwDPgqCiSan","emails":[],"language":null,"all_groups":false}');
INSERT INTO public.channels VALUES (2, '{"name":"broken","type":"webhook","url":"http://127.0.0.1:44321/down","secret":"whsec_uaUwsr9Jdk23qmTrWnFjjMR5bcWk3+Mq","emails":[],"language":null,"all_groups":false}');
INSERT INTO public.cleared_due_times VALUES (1798589797000, 100040);
INSERT INTO public.cleared_due_times VALUES (1798589796000, 100040);
INSERT INTO public.cleared_due_times VALUES (1798589796000, 100041);
INSERT INTO public.cleared_due_times VALUES (1798589798000, 100041);
INSERT INTO public.clearings OVERRIDING SYSTEM VALUE VALUES (1, '{"subject":"billing/cleared-child","job_id":100018,"group_id":1002,"groups":null,"rule":{"keep_newest":0},"asked_by":"token recorder","asked_at":1798589784307,"jobs":1}', '{"jobs_done":1,"deleted":2,"job_id":100019,"last_kept":null,"kept":0}', 1798589784331);
INSERT INTO public.clearings OVERRIDING SYSTEM VALUE VALUES (2, '{"subject":"billing/cleared-parent","job_id":100019,"group_id":1002,"groups":null,"rule":{"keep_newest":1},"asked_by":"token recorder","asked_at":1798589784430,"jobs":1}', '{"jobs_done":1,"deleted":1,"job_id":100020,"last_kept":null,"kept":0}', 1798589784467);
INSERT INTO public.clearings OVERRIDING SYSTEM VALUE VALUES (3, '{"subject":"billing/cleared-cron","job_id":100040,"group_id":1002,"groups":null,"rule":{"keep_newest":1},"asked_by":"token recorder","asked_at":1798589806252,"jobs":1}', '{"jobs_done":1,"deleted":2,"job_id":100041,"last_kept":null,"kept":0}', 1798589806272);
INSERT INTO public.clearings OVERRIDING SYSTEM VALUE VALUES (4, '{"subject":"billing/cleared-rate","job_id":100041,"group_id":1002,"groups":null,"rule":{"keep_newest":1},"asked_by":"token recorder","asked_at":1798589806377,"jobs":1}', '{"jobs_done":1,"deleted":2,"job_id":100042,"last_kept":null,"kept":0}', 1798589806404);
INSERT INTO public.clearings OVERRIDING SYSTEM VALUE VALUES (5, '{"subject":"billing/cleared-backfill","job_id":100045,"group_id":1002,"groups":null,"rule":{"keep_newest":0},"asked_by":"token recorder","asked_at":1798589819491,"jobs":1}', '{"jobs_done":1,"deleted":3,"job_id":100046,"last_kept":null,"kept":0}', 1798589819530);
INSERT INTO public.clearings OVERRIDING SYSTEM VALUE VALUES (6, '{"subject":"billing/clearing-pending","job_id":100056,"group_id":1002,"groups":null,"rule":{"keep_newest":0},"asked_by":"token recorder","asked_at":1798589825306,"jobs":1}', '{"jobs_done":0,"deleted":0,"job_id":0,"last_kept":null,"kept":0}', NULL);
INSERT INTO public.counters VALUES ('links', 8);
INSERT INTO public.counters VALUES ('job_edits', 66);
INSERT INTO public.counters VALUES ('job_id', 100056);
INSERT INTO public.counters VALUES ('channel_id', 2);
INSERT INTO public.counters VALUES ('user_id', 3);
INSERT INTO public.counters VALUES ('group_id', 1004);
INSERT INTO public.counters VALUES ('directory', 15);
INSERT INTO public.counters VALUES ('incident_edits', 15);
INSERT INTO public.counters VALUES ('incident_id', 11);
INSERT INTO public.counters VALUES ('backfill_id', 4);
INSERT INTO public.counters VALUES ('flow_edits', 40);
INSERT INTO public.counters VALUES ('calendars', 3);
INSERT INTO public.deadlines OVERRIDING SYSTEM VALUE VALUES (2, 100048, 100000098, 'overdue', 1798589824000, 1798597024000);
INSERT INTO public.deadlines OVERRIDING SYSTEM VALUE VALUES (3, 100048, 100000099, 'overdue', 1798589824136, 1798597024136);
INSERT INTO public.deadlines OVERRIDING SYSTEM VALUE VALUES (4, 100049, 100000098, 'slow', 1798589824256, 1798597024256);
INSERT INTO public.deliveries OVERRIDING SYSTEM VALUE VALUES (1, 1, '', 3, 1798589777992, '{"event":"opened","incident":{"id":3,"kind":"failed","state":"open","group":"billing","job_id":100006,"job":"billing/dated","owner":"","reason":"exit code 3: cannot close day 2026-01-27","run_id":100000009,"run_state":"failed","due_at":"2026-12-30T00:16:17.618Z","attempts":1,"attempt_id":100000009,"executor":"http://127.0.0.1:37327/","failures":1,"flapping":false,"affected_jobs":0,"unrecovered_jobs":0,"opened_at":"2026-12-30T00:16:17.638Z","latest_at":"2026-12-30T00:16:17.638Z","acknowledged_by":null,"acknowledged_at":null,"silenced_by":null,"silenced_until":null,"ending":null,"ended_at":null,"closed_at":null},"jobs":[],"log_lines":20}', 'sent', 1, 1798589778019, NULL);
INSERT INTO public.deliveries OVERRIDING SYSTEM VALUE VALUES (3, 1, '', 4, 1798589780530, '{"event":"opened","incident":{"id":4,"kind":"failed","state":"open","group":"billing","job_id":100008,"job":"billing/broadcast","owner":"","reason":"1 of 2 shards did not succeed; shard 1: exit code 1","run_id":100000013,"run_state":"failed","due_at":"2026-12-30T00:16:19.084Z","attempts":2,"attempt_id":100000015,"executor":"http://127.0.0.1:37327/","failures":1,"flapping":false,"affected_jobs":0,"unrecovered_jobs":0,"opened_at":"2026-12-30T00:16:20.228Z","latest_at":"2026-12-30T00:16:20.228Z","acknowledged_by":null,"acknowledged_at":null,"silenced_by":null,"silenced_until":null,"ending":null,"ended_at":null,"closed_at":null},"jobs":[],"log_lines":20}', 'sent', 1, 1798589780549, NULL);
INSERT INTO public.deliveries OVERRIDING SYSTEM VALUE VALUES (4, 1, '', 5, 1798589781546, '{"event":"opened","incident":{"id":5,"kind":"failed","state":"open","group":"billing","job_id":100009,"job":"billing/timed-out","owner":"","reason":"it outlasted its timeout of 1 s","run_id":100000016,"run_state":"timed_out","due_at":"2026-12-30T00:16:20.293Z","attempts":1,"attempt_id":100000016,"executor":"http://127.0.0.1:37327/","failures":1,"flapping":false,"affected_jobs":0,"unrecovered_jobs":0,"opened_at":"2026-12-30T00:16:21.347Z","latest_at":"2026-12-30T00:16:21.347Z","acknowledged_by":null,"acknowledged_at":null,"silenced_by":null,"silenced_until":null,"ending":null,"ended_at":null,"closed_at":null},"jobs":[],"log_lines":20}', 'sent', 1, 1798589781565, NULL);
INSERT INTO public.deliveries OVERRIDING SYSTEM VALUE VALUES (6, 1, '', 5, 1798589782482, '{"event":"closed","incident":{"id":5,"kind":"failed","state":"closed","group":"billing","job_id":100009,"job":"billing/timed-out","owner":"","reason":"it outlasted its timeout of 1 s","run_id":100000016,"run_state":"timed_out","due_at":"2026-12-30T00:16:20.293Z","attempts":1,"attempt_id":100000016,"executor":"http://127.0.0.1:37327/","failures":1,"flapping":false,"affected_jobs":0,"unrecovered_jobs":0,"opened_at":"2026-12-30T00:16:21.347Z","latest_at":"2026-12-30T00:16:21.347Z","acknowledged_by":null,"acknowledged_at":null,"silenced_by":null,"silenced_until":null,"ending":{"type":"by_hand","by":"token recorder"},"ended_at":"2026-12-30T00:16:22.482Z","closed_at":"2026-12-30T00:16:22.482Z"},"jobs":[],"log_lines":20}', 'sent', 1, 1798589783008, NULL);
INSERT INTO public.deliveries OVERRIDING SYSTEM VALUE VALUES (7, 1, '', 7, 1798589783626, '{"event":"opened","incident":{"id":7,"kind":"failed","state":"open","group":"billing","job_id":100016,"job":"billing/refunds","owner":"","reason":"exit code 1","run_id":100000028,"run_state":"failed","due_at":"2026-12-30T00:16:22.976Z","attempts":1,"attempt_id":100000028,"executor":"http://127.0.0.1:35015/","failures":1,"flapping":false,"affected_jobs":0,"unrecovered_jobs":0,"opened_at":"2026-12-30T00:16:23.106Z","latest_at":"2026-12-30T00:16:23.106Z","acknowledged_by":null,"acknowledged_at":null,"silenced_by":null,"silenced_until":null,"ending":null,"ended_at":null,"closed_at":null},"jobs":[],"log_lines":20}', 'sent', 1, 1798589784170, NULL);
INSERT INTO public.deliveries OVERRIDING SYSTEM VALUE VALUES (8, 1, '', 7, 1798589784149, '{"event":"recovered","incident":{"id":7,"kind":"failed","state":"closed","group":"billing","job_id":100016,"job":"billing/refunds","owner":"","reason":"exit code 1","run_id":100000032,"run_state":"failed","due_at":"2026-12-30T00:16:23.258Z","attempts":1,"attempt_id":100000032,"executor":"http://127.0.0.1:37327/","failures":2,"flapping":false,"affected_jobs":0,"unrecovered_jobs":0,"opened_at":"2026-12-30T00:16:23.106Z","latest_at":"2026-12-30T00:16:23.336Z","acknowledged_by":null,"acknowledged_at":null,"silenced_by":null,"silenced_until":null,"ending":{"type":"succeeded","run_id":100000034},"ended_at":"2026-12-30T00:16:24.149Z","closed_at":"2026-12-30T00:16:24.149Z"},"jobs":[],"log_lines":20}', 'sent', 1, 1798589785200, NULL);
INSERT INTO public.deliveries OVERRIDING SYSTEM VALUE VALUES (9, 1, '', 8, 1798589784149, '{"event":"opened","incident":{"id":8,"kind":"failed","state":"open","group":"billing","job_id":100018,"job":"billing/cleared-child","owner":"","reason":"exit code 3: cannot close","run_id":100000039,"run_state":"failed","due_at":"2026-12-30T00:16:24.008Z","attempts":1,"attempt_id":100000039,"executor":"http://127.0.0.1:37327/","failures":1,"flapping":false,"affected_jobs":0,"unrecovered_jobs":0,"opened_at":"2026-12-30T00:16:24.08Z","latest_at":"2026-12-30T00:16:24.08Z","acknowledged_by":null,"acknowledged_at":null,"silenced_by":null,"silenced_until":null,"ending":null,"ended_at":null,"closed_at":null},"jobs":[],"log_lines":20}', 'sent', 1, 1798589786223, NULL);
INSERT INTO public.deliveries OVERRIDING SYSTEM VALUE VALUES (2, 0, 'a@example.com', 3, 1798589777992, '{"event":"opened","incident":{"id":3,"kind":"failed","state":"open","group":"billing","job_id":100006,"job":"billing/dated","owner":"","reason":"exit code 3: cannot close day 2026-01-27","run_id":100000009,"run_state":"failed","due_at":"2026-12-30T00:16:17.618Z","attempts":1,"attempt_id":100000009,"executor":"http://127.0.0.1:37327/","failures":1,"flapping":false,"affected_jobs":0,"unrecovered_jobs":0,"opened_at":"2026-12-30T00:16:17.638Z","latest_at":"2026-12-30T00:16:17.638Z","acknowledged_by":null,"acknowledged_at":null,"silenced_by":null,"silenced_until":null,"ending":null,"ended_at":null,"closed_at":null},"jobs":[],"log_lines":20}', 'waiting', 4, 1798589818471, 'no mail server is configured; set BELFRY_SMTP_URL and BELFRY_MAIL_FROM');
INSERT INTO public.deliveries OVERRIDING SYSTEM VALUE VALUES (10, 1, '', 9, 1798589796254, '{"event":"opened","incident":{"id":9,"kind":"failed","state":"open","group":"billing","job_id":100021,"job":"billing/daily-failing","owner":"","reason":"exit code 3: cannot close 2026-12-30","run_id":100000043,"run_state":"failed","due_at":"2026-12-30T00:16:36Z","attempts":1,"attempt_id":100000043,"executor":"http://127.0.0.1:35015/","failures":1,"flapping":false,"affected_jobs":0,"unrecovered_jobs":0,"opened_at":"2026-12-30T00:16:36.101Z","latest_at":"2026-12-30T00:16:36.101Z","acknowledged_by":null,"acknowledged_at":null,"silenced_by":null,"silenced_until":null,"ending":null,"ended_at":null,"closed_at":null},"jobs":[],"log_lines":20}', 'sent', 1, 1798589796273, NULL);
INSERT INTO public.deliveries OVERRIDING SYSTEM VALUE VALUES (5, 2, '', 6, 1798589782064, '{"event":"opened","incident":{"id":6,"kind":"failed","state":"open","group":"by-hand","job_id":100011,"job":"by-hand/refused","owner":"","reason":"http://127.0.0.1:40989/ refused it: this executor has no handler named \"unknown\"; it has none","run_id":100000019,"run_state":"failed","due_at":"2026-12-30T00:16:21.928Z","attempts":1,"attempt_id":100000019,"executor":"http://127.0.0.1:40989/","failures":1,"flapping":false,"affected_jobs":0,"unrecovered_jobs":0,"opened_at":"2026-12-30T00:16:21.94Z","latest_at":"2026-12-30T00:16:21.94Z","acknowledged_by":null,"acknowledged_at":null,"silenced_by":null,"silenced_until":null,"ending":null,"ended_at":null,"closed_at":null},"jobs":[],"log_lines":20}', 'waiting', 4, 1798589818439, 'the receiver answered HTTP 500 ({})');
INSERT INTO public.deliveries OVERRIDING SYSTEM VALUE VALUES (11, 1, '', 10, 1798589818870, '{"event":"opened","incident":{"id":10,"kind":"missed","state":"open","group":"billing","job_id":100042,"job":"billing/missed-skip","owner":"","reason":"3 due times from 2026-12-30T00:16:50Z to 2026-12-30T00:16:52Z were missed while no admin could fire the job; the misfire policy is skip","run_id":100000075,"run_state":"skipped","due_at":"2026-12-30T00:16:50Z","attempts":0,"attempt_id":null,"executor":null,"failures":0,"flapping":false,"affected_jobs":0,"unrecovered_jobs":0,"opened_at":"2026-12-30T00:16:58.358Z","latest_at":"2026-12-30T00:16:58.358Z","acknowledged_by":null,"acknowledged_at":null,"silenced_by":null,"silenced_until":null,"ending":null,"ended_at":null,"closed_at":null},"jobs":[],"log_lines":20}', 'sent', 1, 1798589818905, NULL);
INSERT INTO public.deliveries OVERRIDING SYSTEM VALUE VALUES (12, 1, '', 11, 1798589818870, '{"event":"opened","incident":{"id":11,"kind":"missed","state":"open","group":"billing","job_id":100043,"job":"billing/missed-fire_once","owner":"","reason":"2 due times from 2026-12-30T00:16:50Z to 2026-12-30T00:16:51Z were missed while no admin could fire the job; fire_once runs only the latest","run_id":100000076,"run_state":"skipped","due_at":"2026-12-30T00:16:50Z","attempts":0,"attempt_id":null,"executor":null,"failures":0,"flapping":false,"affected_jobs":0,"unrecovered_jobs":0,"opened_at":"2026-12-30T00:16:58.358Z","latest_at":"2026-12-30T00:16:58.358Z","acknowledged_by":null,"acknowledged_at":null,"silenced_by":null,"silenced_until":null,"ending":null,"ended_at":null,"closed_at":null},"jobs":[],"log_lines":20}', 'sent', 1, 1798589819936, NULL);
INSERT INTO public.executor_groups VALUES (1, 'shop', 'shop', '商店', 0, 'ebqMoZcxKGA40INOjpAKK00Io6kfdJDJyzKZmXeL', 0, NULL, 0, '[]', '[]');
INSERT INTO public.executor_groups VALUES (1002, 'billing', 'billing', '账单', 0, 'token-of-billing', 0, NULL, 0, '[]', '[1]');
INSERT INTO public.executor_groups VALUES (1003, 'by-hand', 'by-hand', 'by-hand', 0, 'later-token', 1, '{"token":"former-token","until":1798676174688}', 1, '["http://127.0.0.1:44321/"]', '[2]');
INSERT INTO public.executor_groups VALUES (1004, 'gone', 'gone', 'gone', 0, 'token-of-gone', 0, NULL, 0, '[]', '[]');
INSERT INTO public.executors VALUES (1003, 'http://127.0.0.1:44321/', 1, NULL, 0, 1, NULL);
INSERT INTO public.executors VALUES (1002, 'http://127.0.0.1:35015/', 0, '{"protocol":1,"version":"0.1.0","incarnation":"02e8a0aa5cf3eaa0bfaddf80cf3f7efb","journal":"182f0b15c81843b79c5dc9f76ec0fb7a","handlers":[],"scripts":true}', 0, 0, 1798589828736);
INSERT INTO public.executors VALUES (1003, 'http://127.0.0.1:40989/', 0, '{"protocol":1,"version":"0.1.0","incarnation":"7532bd65a7c5db6d239f05dae01b4e6e","journal":"7392b245bc615cc24f95747f26f1efd7","handlers":[],"scripts":true}', 0, 1, 1798589833504);
INSERT INTO public.executors VALUES (1002, 'http://127.0.0.1:37327/', 0, '{"protocol":1,"version":"0.1.0","incarnation":"e215e171f7d9aa1ac6c1164c0df57bad","journal":"5aa63839811d53da298491c846500ea1","handlers":[],"scripts":true}', 0, 0, 1798589828638);
INSERT INTO public.failing_jobs VALUES (100003, 100000004, 1798589775336, 1);
INSERT INTO public.failing_jobs VALUES (100004, 100000005, 1798589775910, 1);
INSERT INTO public.failing_jobs VALUES (100006, 100000010, 1798589777631, 2);
INSERT INTO public.failing_jobs VALUES (100008, 100000013, 1798589780219, 1);
INSERT INTO public.failing_jobs VALUES (100009, 100000016, 1798589781340, 1);
INSERT INTO public.failing_jobs VALUES (100011, 100000019, 1798589781940, 1);
INSERT INTO public.failing_jobs VALUES (100013, 100000021, 1798589782290, 1);
INSERT INTO public.failing_jobs VALUES (100021, 100000043, 1798589796062, 1);
INSERT INTO public.failing_jobs VALUES (100055, 100000101, 1798589825002, 1);
INSERT INTO public.flow_runs VALUES (100000022, 100014, 0, 0, 100000022, 'started', 0);
INSERT INTO public.flow_runs VALUES (100000022, 100015, 0, 0, 100000023, 'started', 0);
INSERT INTO public.flow_runs VALUES (100000022, 100016, 0, 0, 100000024, 'started', 0);
INSERT INTO public.flow_runs VALUES (100000022, 100017, 0, 0, 100000025, 'started', 0);
INSERT INTO public.flow_runs VALUES (100000026, 100014, 0, 0, 100000026, 'started', 0);
INSERT INTO public.flow_runs VALUES (100000026, 100015, 0, 0, 100000027, 'started', 0);
INSERT INTO public.flow_runs VALUES (100000026, 100016, 0, 0, 100000028, 'started', 0);
INSERT INTO public.flow_runs VALUES (100000026, 100017, 0, 0, 100000029, 'held_by_failure', 0);
INSERT INTO public.flow_runs VALUES (100000030, 100014, 0, 0, 100000030, 'started', 0);
INSERT INTO public.flow_runs VALUES (100000030, 100015, 0, 0, 100000031, 'started', 0);
INSERT INTO public.flow_runs VALUES (100000030, 100016, 0, 0, 100000032, 'started', 0);
INSERT INTO public.flow_runs VALUES (100000030, 100017, 0, 0, 100000033, 'held_by_failure', 1);
INSERT INTO public.flow_runs VALUES (100000030, 100016, 0, 1, 100000034, 'started', 0);
INSERT INTO public.flow_runs VALUES (100000030, 100017, 0, 1, 100000035, 'started', 0);
INSERT INTO public.flow_runs VALUES (100000036, 100015, 0, 0, 100000036, 'started', 0);
INSERT INTO public.flow_runs VALUES (100000036, 100017, 0, 0, 100000037, 'held', 0);
INSERT INTO public.flow_runs VALUES (100000038, 100019, 0, 0, 100000038, 'started', 0);
INSERT INTO public.flow_runs VALUES (100000038, 100018, 100000038, 0, 100000039, 'started', 0);
INSERT INTO public.flow_runs VALUES (100000040, 100019, 0, 0, 100000040, 'started', 0);
INSERT INTO public.flow_runs VALUES (100000040, 100018, 100000040, 0, 100000041, 'started', 0);
INSERT INTO public.flow_runs VALUES (100000058, 100028, 0, 0, 100000058, 'started', 0);
INSERT INTO public.flow_runs VALUES (100000058, 100027, 100000058, 0, 100000062, 'started', 0);
INSERT INTO public.flow_runs VALUES (100000081, 100028, 0, 0, 100000081, 'started', 0);
INSERT INTO public.flow_runs VALUES (100000081, 100027, 100000081, 0, 100000082, 'started', 0);
INSERT INTO public.flow_runs VALUES (100000083, 100028, 0, 0, 100000083, 'started', 0);
INSERT INTO public.flow_runs VALUES (100000083, 100027, 100000083, 0, 100000084, 'started', 0);
INSERT INTO public.flow_runs VALUES (100000085, 100028, 0, 0, 100000085, 'started', 0);
INSERT INTO public.flow_runs VALUES (100000085, 100027, 100000085, 0, 100000086, 'started', 0);
INSERT INTO public.flow_steps OVERRIDING SYSTEM VALUE VALUES (29, 100000100, 100000100);
INSERT INTO public.flows VALUES (100000022, 100014, 1798589782647, 1798589782703, '[{"parent":100014,"child":100015,"when":"all_succeeded"},{"parent":100015,"child":100017,"when":"all_succeeded"},{"parent":100016,"child":100017,"when":"all_succeeded"},{"parent":100014,"child":100016,"when":"all_succeeded"}]');
INSERT INTO public.flows VALUES (100000026, 100014, 1798589782976, 1798589783040, '[{"parent":100014,"child":100015,"when":"all_succeeded"},{"parent":100015,"child":100017,"when":"all_succeeded"},{"parent":100016,"child":100017,"when":"all_succeeded"},{"parent":100014,"child":100016,"when":"all_succeeded"}]');
INSERT INTO public.flows VALUES (100000030, 100014, 1798589783258, 1798589783308, '[{"parent":100015,"child":100017,"when":"all_succeeded"},{"parent":100016,"child":100017,"when":"all_succeeded"},{"parent":100014,"child":100016,"when":"all_succeeded"},{"parent":100014,"child":100015,"when":"all_succeeded"}]');
INSERT INTO public.flows VALUES (100000036, 100015, 1798589783807, 1798589783842, '[{"parent":100015,"child":100017,"when":"all_succeeded"},{"parent":100016,"child":100017,"when":"all_succeeded"}]');
INSERT INTO public.flows VALUES (100000038, 100019, 1798589784008, 1798589784053, '[{"parent":100019,"child":100018}]');
INSERT INTO public.flows VALUES (100000040, 100019, 1798589784169, 1798589784206, '[{"parent":100019,"child":100018}]');
INSERT INTO public.flows VALUES (100000058, 100028, 1798589798000, 1798589798136, '[{"parent":100028,"child":100027}]');
INSERT INTO public.flows VALUES (100000081, 100028, 1798244198000, 1798589818782, '[{"parent":100028,"child":100027}]');
INSERT INTO public.flows VALUES (100000083, 100028, 1798330598000, 1798589818926, '[{"parent":100028,"child":100027}]');
INSERT INTO public.flows VALUES (100000085, 100028, 1798416998000, 1798589819059, '[{"parent":100028,"child":100027}]');
INSERT INTO public.import_memos VALUES ('reservation', 0, '{"group_ids":[{"start":1,"end":1001}]}');
INSERT INTO public.import_memos VALUES ('group', 1, '{"prints":{"addresses":"4f53cda18c2baa0c","title":"58d0115eb9bcf9e7"},"cron_zone":"Asia/Shanghai","has_moved":false}');
INSERT INTO public.import_memos VALUES ('user', 2, '{"name":"li","prints":{"administrator":"fcbcf165908dd18a","groups":"080a9ed428559ef6"}}');
INSERT INTO public.import_memos VALUES ('job', 1, '{"prints":{"alarm":"4f53cda18c2baa0c","blocking":"96770d724d1c7cac","children":"038966de9f6b9a90","description":"12ae32cb1ec02d01","group":"6b86b273ff34fce1","misfire":"3fcfe71c199e24d6","name":"f7bf25ae5983d7e9","owner":"1ea6195641de50de","params":"12ae32cb1ec02d01","retries":"5feceb66ffc86f38","routing":"de5f2cbf4c10a0d1","schedule":"b88360a7e215869a","task":"430b9cfa89d60606","timeout":"74234e98afe7498f"},"created_at":1767254400000,"started":{"seen_at":1798589774047,"next_due_at":null}}');
INSERT INTO public.import_memos VALUES ('job', 2, '{"prints":{"alarm":"4f53cda18c2baa0c","blocking":"96770d724d1c7cac","children":"4f53cda18c2baa0c","description":"12ae32cb1ec02d01","group":"6b86b273ff34fce1","misfire":"3fcfe71c199e24d6","name":"badc5cf6fb16e87f","owner":"1ea6195641de50de","params":"12ae32cb1ec02d01","retries":"5feceb66ffc86f38","routing":"de5f2cbf4c10a0d1","schedule":"74234e98afe7498f","task":"430b9cfa89d60606","timeout":"74234e98afe7498f"},"created_at":1767254400000}');
INSERT INTO public.incidents VALUES (1, 1004, 100003, 0, 1798593375928, '{"id":1,"subject":{"job":100003},"group_id":1004,"name":"gone/copied","owner":"","opened_at":1798589775345,"closed_at":null,"trouble":{"kind":"failed","at":1798589775345,"reason":"exit code 1","run_id":100000004,"run_state":"failed","due_at":1798589775316,"attempts":1,"attempt_id":100000004,"executor":"http://127.0.0.1:42019/","in_a_row":1,"is_the_jobs_own":true},"failures":1,"is_flapping":false,"acknowledged":null,"silenced":null,"calm":null,"absorbed":[],"unhealed":[],"runs":[100000004,100000004],"kinds":["failed"],"needs_relief":true,"slow_runs":[],"remind_at":1798593375928,"has_news":false}');
INSERT INTO public.incidents VALUES (2, 1004, 0, 0, 1798593376458, '{"id":2,"subject":{"group":1004},"group_id":1004,"name":"gone","owner":"","opened_at":1798589775925,"closed_at":null,"trouble":{"kind":"no_executors","at":1798589775925,"reason":"no executor is online in group gone","run_id":null,"run_state":null,"due_at":null,"attempts":0,"attempt_id":null,"executor":null,"in_a_row":0,"is_the_jobs_own":false},"failures":1,"is_flapping":false,"acknowledged":null,"silenced":null,"calm":null,"absorbed":[100004],"unhealed":[100004],"runs":[100000005,100000005],"kinds":["no_executors"],"needs_relief":true,"slow_runs":[],"remind_at":1798593376458,"has_news":true}');
INSERT INTO public.incidents VALUES (6, 1003, 100011, 0, 1798593382064, '{"id":6,"subject":{"job":100011},"group_id":1003,"name":"by-hand/refused","owner":"","opened_at":1798589781940,"closed_at":null,"trouble":{"kind":"failed","at":1798589781940,"reason":"http://127.0.0.1:40989/ refused it: this executor has no handler named \"unknown\"; it has none","run_id":100000019,"run_state":"failed","due_at":1798589781928,"attempts":1,"attempt_id":100000019,"executor":"http://127.0.0.1:40989/","in_a_row":1,"is_the_jobs_own":true},"failures":1,"is_flapping":false,"acknowledged":null,"silenced":null,"calm":null,"absorbed":[],"unhealed":[],"runs":[100000019,100000019],"kinds":["failed"],"needs_relief":true,"slow_runs":[],"remind_at":1798593382064,"has_news":false}');
INSERT INTO public.incidents VALUES (3, 1002, 100006, 0, NULL, '{"id":3,"subject":{"job":100006},"group_id":1002,"name":"billing/dated","owner":"","opened_at":1798589777638,"closed_at":null,"trouble":{"kind":"failed","at":1798589777759,"reason":"exit code 3: cannot close day 2026-12-30","run_id":100000010,"run_state":"failed","due_at":1798589777738,"attempts":1,"attempt_id":100000010,"executor":"http://127.0.0.1:35015/","in_a_row":2,"is_the_jobs_own":true},"failures":2,"is_flapping":false,"acknowledged":{"by":"token recorder","at":1798589782458},"silenced":null,"calm":null,"absorbed":[],"unhealed":[],"runs":[100000009,100000010],"kinds":["failed"],"needs_relief":true,"slow_runs":[],"remind_at":1798593377992,"has_news":true}');
INSERT INTO public.incidents VALUES (5, 1002, 100009, 1798589782482, NULL, '{"id":5,"subject":{"job":100009},"group_id":1002,"name":"billing/timed-out","owner":"","opened_at":1798589781347,"closed_at":1798589782482,"trouble":{"kind":"failed","at":1798589781347,"reason":"it outlasted its timeout of 1 s","run_id":100000016,"run_state":"timed_out","due_at":1798589780293,"attempts":1,"attempt_id":100000016,"executor":"http://127.0.0.1:37327/","in_a_row":1,"is_the_jobs_own":true},"failures":1,"is_flapping":false,"acknowledged":null,"silenced":null,"calm":[1798589782482,{"type":"by_hand","by":"token recorder"}],"absorbed":[],"unhealed":[],"runs":[100000016,100000016],"kinds":["failed"],"needs_relief":true,"slow_runs":[],"remind_at":1798593381546,"has_news":false}');
INSERT INTO public.incidents VALUES (4, 1002, 100008, 0, 1798762582000, '{"id":4,"subject":{"job":100008},"group_id":1002,"name":"billing/broadcast","owner":"","opened_at":1798589780228,"closed_at":null,"trouble":{"kind":"failed","at":1798589780228,"reason":"1 of 2 shards did not succeed; shard 1: exit code 1","run_id":100000013,"run_state":"failed","due_at":1798589779084,"attempts":2,"attempt_id":100000015,"executor":"http://127.0.0.1:37327/","in_a_row":1,"is_the_jobs_own":true},"failures":1,"is_flapping":false,"acknowledged":null,"silenced":{"by":"token recorder","at":1798762582000},"calm":null,"absorbed":[],"unhealed":[],"runs":[100000013,100000013],"kinds":["failed"],"needs_relief":true,"slow_runs":[],"remind_at":1798762582000,"has_news":false}');
INSERT INTO public.incidents VALUES (7, 1002, 100016, 1798589784149, NULL, '{"id":7,"subject":{"job":100016},"group_id":1002,"name":"billing/refunds","owner":"","opened_at":1798589783106,"closed_at":1798589784149,"trouble":{"kind":"failed","at":1798589783336,"reason":"exit code 1","run_id":100000032,"run_state":"failed","due_at":1798589783258,"attempts":1,"attempt_id":100000032,"executor":"http://127.0.0.1:37327/","in_a_row":2,"is_the_jobs_own":true},"failures":2,"is_flapping":false,"acknowledged":null,"silenced":null,"calm":[1798589784149,{"type":"succeeded","run_id":100000034}],"absorbed":[],"unhealed":[],"runs":[100000028,100000032],"kinds":["failed"],"needs_relief":false,"slow_runs":[],"remind_at":1798593383626,"has_news":true}');
INSERT INTO public.incidents VALUES (9, 1002, 100021, 0, 1798593396254, '{"id":9,"subject":{"job":100021},"group_id":1002,"name":"billing/daily-failing","owner":"","opened_at":1798589796101,"closed_at":null,"trouble":{"kind":"failed","at":1798589796101,"reason":"exit code 3: cannot close 2026-12-30","run_id":100000043,"run_state":"failed","due_at":1798589796000,"attempts":1,"attempt_id":100000043,"executor":"http://127.0.0.1:35015/","in_a_row":1,"is_the_jobs_own":true},"failures":1,"is_flapping":false,"acknowledged":null,"silenced":null,"calm":null,"absorbed":[],"unhealed":[],"runs":[100000043,100000043],"kinds":["failed"],"needs_relief":true,"slow_runs":[],"remind_at":1798593396254,"has_news":false}');
INSERT INTO public.incidents VALUES (8, 1002, 100018, 0, 1798593384149, '{"id":8,"subject":{"job":100018},"group_id":1002,"name":"billing/cleared-child","owner":"","opened_at":1798589784080,"closed_at":null,"trouble":{"kind":"failed","at":1798589784238,"reason":"exit code 3: cannot close","run_id":100000041,"run_state":"failed","due_at":1798589784169,"attempts":1,"attempt_id":100000041,"executor":"http://127.0.0.1:35015/","in_a_row":2,"is_the_jobs_own":true},"failures":2,"is_flapping":false,"acknowledged":null,"silenced":null,"calm":null,"absorbed":[],"unhealed":[],"runs":[100000039,100000041],"kinds":["failed"],"needs_relief":true,"slow_runs":[],"remind_at":1798593384149,"has_news":true}');
INSERT INTO public.incidents VALUES (10, 1002, 100042, 0, 1798593418870, '{"id":10,"subject":{"job":100042},"group_id":1002,"name":"billing/missed-skip","owner":"","opened_at":1798589818358,"closed_at":null,"trouble":{"kind":"missed","at":1798589818358,"reason":"3 due times from 2026-12-30T00:16:50Z to 2026-12-30T00:16:52Z were missed while no admin could fire the job; the misfire policy is skip","run_id":100000075,"run_state":"skipped","due_at":1798589810000,"attempts":0,"attempt_id":null,"executor":null,"in_a_row":0,"is_the_jobs_own":false},"failures":0,"is_flapping":false,"acknowledged":null,"silenced":null,"calm":null,"absorbed":[],"unhealed":[],"runs":[100000075,100000075],"kinds":["missed"],"needs_relief":true,"slow_runs":[],"remind_at":1798593418870,"has_news":false}');
INSERT INTO public.incidents VALUES (11, 1002, 100043, 1798589818870, NULL, '{"id":11,"subject":{"job":100043},"group_id":1002,"name":"billing/missed-fire_once","owner":"","opened_at":1798589818358,"closed_at":1798589818870,"trouble":{"kind":"missed","at":1798589818358,"reason":"2 due times from 2026-12-30T00:16:50Z to 2026-12-30T00:16:51Z were missed while no admin could fire the job; fire_once runs only the latest","run_id":100000076,"run_state":"skipped","due_at":1798589810000,"attempts":0,"attempt_id":null,"executor":null,"in_a_row":0,"is_the_jobs_own":false},"failures":0,"is_flapping":false,"acknowledged":null,"silenced":null,"calm":[1798589818870,{"type":"succeeded","run_id":100000077}],"absorbed":[],"unhealed":[],"runs":[100000076,100000076],"kinds":["missed"],"needs_relief":false,"slow_runs":[],"remind_at":1798593418870,"has_news":false}');
INSERT INTO public.job_cursors VALUES (1, 1, NULL, 1798589774277, 1, NULL, NULL, 0, 0, '{}');
INSERT INTO public.job_cursors VALUES (2, 1, NULL, 1798589774277, 2, NULL, NULL, 0, 0, '{}');
INSERT INTO public.job_cursors VALUES (100017, 1, NULL, 1798589782625, 100000037, NULL, 1798589782816, 0, 0, '{"turn":2}');
INSERT INTO public.job_cursors VALUES (100003, 1, NULL, 1798589775127, 100000004, NULL, 1798589775205, 0, 1, '{"turn":2}');
INSERT INTO public.job_cursors VALUES (100023, 1, 1798593396000, 1798589796007, 100000045, NULL, 1798589796176, 0, 0, '{"turn":1}');
INSERT INTO public.job_cursors VALUES (100004, 1, NULL, 1798589775154, 100000005, NULL, NULL, 0, 1, '{"turn":1}');
INSERT INTO public.job_cursors VALUES (100025, 1, NULL, 1798589796007, 100000047, NULL, 1798589796176, 0, 0, '{"turn":1}');
INSERT INTO public.job_cursors VALUES (100035, 1, 1801181796000, 1798589796007, 100000050, NULL, 1798589796176, 0, 0, '{"turn":1}');
INSERT INTO public.job_cursors VALUES (100033, 2, 1798676196000, 1798589796204, NULL, NULL, NULL, 0, 0, '{}');
INSERT INTO public.job_cursors VALUES (100005, 1, NULL, 1798589777325, 100000008, NULL, 1798589777359, 0, 0, '{"turn":3}');
INSERT INTO public.job_cursors VALUES (100019, 1, NULL, 1798589783992, 100000040, NULL, 1798589784039, 0, 0, '{"turn":2}');
INSERT INTO public.job_cursors VALUES (100050, 1, NULL, 1798589821005, 100000097, 100000097, NULL, 0, 0, '{"turn":1}');
INSERT INTO public.job_cursors VALUES (100006, 1, NULL, 1798589777606, 100000010, NULL, NULL, 0, 1, '{"turn":2}');
INSERT INTO public.job_cursors VALUES (100018, 1, NULL, 1798589783956, NULL, NULL, NULL, 0, 1, '{"turn":2}');
INSERT INTO public.job_cursors VALUES (100007, 1, NULL, 1798589777864, 100000011, NULL, 1798589778952, 0, 0, '{"turn":2,"scores":[["http://127.0.0.1:35015/",2],["http://127.0.0.1:37327/",1]]}');
INSERT INTO public.job_cursors VALUES (100049, 1, 1798676224000, 1798589824005, 100000099, NULL, NULL, 0, 0, '{}');
INSERT INTO public.job_cursors VALUES (100008, 1, NULL, 1798589779074, 100000013, NULL, NULL, 0, 1, '{}');
INSERT INTO public.job_cursors VALUES (100053, 1, NULL, 1798589824710, NULL, NULL, NULL, 0, 0, '{}');
INSERT INTO public.job_cursors VALUES (100009, 1, NULL, 1798589780282, 100000016, NULL, NULL, 0, 1, '{"turn":1,"scores":[["http://127.0.0.1:35015/",0],["http://127.0.0.1:37327/",1]]}');
INSERT INTO public.job_cursors VALUES (100010, 1, NULL, 1798589781381, 100000018, NULL, NULL, 0, 0, '{}');
INSERT INTO public.job_cursors VALUES (100011, 1, NULL, 1798589781906, 100000019, NULL, NULL, 0, 1, '{"turn":1}');
INSERT INTO public.job_cursors VALUES (100054, 1, NULL, 1798589824760, 100000100, NULL, 1798589824845, 0, 0, '{"turn":1}');
INSERT INTO public.job_cursors VALUES (100026, 1, 1798848996000, 1798589784754, NULL, NULL, NULL, 0, 0, '{}');
INSERT INTO public.job_cursors VALUES (100012, 4, NULL, 1798589782061, 100000020, NULL, 1798589782098, 0, 0, '{"turn":1}');
INSERT INTO public.job_cursors VALUES (100013, 1, NULL, 1798589782264, 100000021, NULL, NULL, 0, 1, '{"turn":1}');
INSERT INTO public.job_cursors VALUES (100055, 1, NULL, 1798589824952, 100000101, NULL, NULL, 0, 1, '{"turn":1}');
INSERT INTO public.job_cursors VALUES (100031, 1, 1798591609000, 1798589784844, NULL, NULL, NULL, 0, 0, '{}');
INSERT INTO public.job_cursors VALUES (100056, 1, NULL, 1798589825135, 100000102, NULL, 1798589825212, 0, 0, '{"turn":1}');
INSERT INTO public.job_cursors VALUES (100014, 1, NULL, 1798589782520, 100000030, NULL, 1798589782678, 0, 0, '{"turn":3}');
INSERT INTO public.job_cursors VALUES (100016, 3, NULL, 1798589782579, 100000034, NULL, 1798589782749, 0, 0, '{"turn":4}');
INSERT INTO public.job_cursors VALUES (100015, 1, NULL, 1798589782547, 100000036, NULL, 1798589782761, 0, 0, '{"turn":4}');
INSERT INTO public.job_cursors VALUES (100037, 1, 1798676196000, 1798589796007, 100000051, NULL, NULL, 0, 0, '{}');
INSERT INTO public.job_cursors VALUES (100021, 1, 1798676196000, 1798589796007, 100000043, NULL, NULL, 0, 1, '{"turn":1}');
INSERT INTO public.job_cursors VALUES (100038, 1, NULL, 1798589800014, 100000052, NULL, NULL, 0, 0, '{}');
INSERT INTO public.job_cursors VALUES (100020, 1, 1798676196000, 1798589796007, 100000042, NULL, 1798589796158, 0, 0, '{"turn":1}');
INSERT INTO public.job_cursors VALUES (100039, 1, NULL, 1798589800014, 100000053, NULL, NULL, 0, 0, '{}');
INSERT INTO public.job_cursors VALUES (100034, 1, 1798676196000, 1798589796007, 100000049, NULL, 1798589796158, 0, 0, '{"turn":1}');
INSERT INTO public.job_cursors VALUES (100041, 1, NULL, 1798589800014, 100000068, NULL, 1798589796101, 0, 0, '{"turn":3}');
INSERT INTO public.job_cursors VALUES (100040, 1, NULL, 1798589798003, 100000060, NULL, 1798589796158, 0, 0, '{"turn":3}');
INSERT INTO public.job_cursors VALUES (100028, 1, 1798676198000, 1798589798003, 100000085, NULL, 1798589798117, 0, 0, '{"turn":4}');
INSERT INTO public.job_cursors VALUES (100027, 1, NULL, 1798589784769, 100000086, NULL, 1798589798165, 0, 0, '{"turn":4}');
INSERT INTO public.job_cursors VALUES (100036, 1, 1798676199000, 1798589799004, 100000064, NULL, 1798589799042, 0, 0, '{"turn":1}');
INSERT INTO public.job_cursors VALUES (100022, 1, NULL, 1798589800014, 100000065, NULL, 1798589796158, 0, 0, '{"turn":3}');
INSERT INTO public.job_cursors VALUES (100030, 1, NULL, 1798589802007, 100000071, NULL, 1798589798072, 0, 0, '{"turn":3}');
INSERT INTO public.job_cursors VALUES (100024, 1, NULL, 1798589802007, 100000069, NULL, 1798589796158, 0, 0, '{"turn":3}');
INSERT INTO public.job_cursors VALUES (100029, 1, NULL, 1798589806003, 100000073, NULL, 1798589800205, 0, 0, '{"turn":4}');
INSERT INTO public.job_cursors VALUES (100032, 2, 1798676206000, 1798589806003, 100000074, NULL, 1798589796085, 0, 0, '{"turn":2}');
INSERT INTO public.job_cursors VALUES (100042, 1, NULL, 1798589818358, 100000075, NULL, NULL, 0, 1, '{}');
INSERT INTO public.job_cursors VALUES (100044, 1, NULL, 1798589818358, 100000080, NULL, 1798589818507, 0, 0, '{"turn":3}');
INSERT INTO public.job_cursors VALUES (100043, 1, NULL, 1798589818358, 100000077, NULL, 1798589818548, 0, 0, '{"turn":1}');
INSERT INTO public.job_cursors VALUES (100045, 1, 1798611419000, 1798589819215, NULL, NULL, 1798589819293, 0, 0, '{"turn":3}');
INSERT INTO public.job_cursors VALUES (100046, 1, 1798611419000, 1798589819634, 100000090, NULL, NULL, 0, 0, '{"turn":1}');
INSERT INTO public.job_cursors VALUES (100047, 1, 1798611419000, 1798589819969, 100000092, NULL, 1798589820028, 0, 0, '{"turn":2}');
INSERT INTO public.job_cursors VALUES (100048, 1, NULL, 1798589820142, NULL, NULL, NULL, 0, 0, '{}');
INSERT INTO public.job_cursors VALUES (100051, 1, NULL, 1798589820212, 100000094, NULL, NULL, 0, 0, '{"turn":1}');
INSERT INTO public.job_cursors VALUES (100052, 1, NULL, 1798589820597, 100000095, NULL, NULL, 0, 0, '{"turn":1}');
INSERT INTO public.job_links VALUES (1, 1, 2, NULL);
INSERT INTO public.job_links VALUES (100015, 100014, 100015, 'all_succeeded');
INSERT INTO public.job_links VALUES (100016, 100014, 100016, 'all_succeeded');
INSERT INTO public.job_links VALUES (100017, 100015, 100017, 'all_succeeded');
INSERT INTO public.job_links VALUES (100017, 100016, 100017, 'all_succeeded');
INSERT INTO public.job_links VALUES (100019, 100019, 100018, NULL);
INSERT INTO public.job_links VALUES (100028, 100028, 100027, NULL);
INSERT INTO public.job_links VALUES (100049, 100049, 100048, NULL);
INSERT INTO public.job_links VALUES (100054, 100054, 100053, NULL);
INSERT INTO public.job_revisions VALUES (1, 1, 1, '{"group":"shop","name":"imported","description":"","owner":"li","tags":[],"enabled":false,"schedule":{"type":"cron","expression":"0 0 2 * * ?","zone":"Asia/Shanghai"},"task":{"type":"handler","name":"work"},"params":"","routing":"first","blocking":"serial","misfire":"skip","retry":{"count":0,"delay_seconds":10},"children":["shop/imported-child"],"alarm":{"emails":[]},"copy_logs":"failed"}', '[2]', '[]', 1798589774136, 'XXL-JOB', 'imported', 1798589774136);
INSERT INTO public.job_revisions VALUES (2, 1, 1, '{"group":"shop","name":"imported-child","description":"","owner":"li","tags":[],"enabled":false,"task":{"type":"handler","name":"work"},"params":"","routing":"first","blocking":"serial","misfire":"skip","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}', '[]', '[]', 1798589774136, 'XXL-JOB', 'imported', 1798589774136);
INSERT INTO public.job_revisions VALUES (100003, 1, 1004, '{"group":"gone","name":"copied","description":"","owner":"","tags":[],"enabled":false,"task":{"type":"script","language":"shell","source":"echo \"belfry-result: code $1\"; exit \"$1\""},"params":"","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"all"}', '[]', '[]', 1798589775118, 'token recorder', '', 1798589775118);
INSERT INTO public.job_revisions VALUES (100004, 1, 1004, '{"group":"gone","name":"lost","description":"","owner":"","tags":[],"enabled":false,"task":{"type":"script","language":"shell","source":"echo working; while kill -0 $PPID 2>/dev/null; do sleep 0.5; done"},"params":"","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}', '[]', '[]', 1798589775149, 'token recorder', '', 1798589775149);
INSERT INTO public.job_revisions VALUES (100005, 1, 1002, '{"group":"billing","name":"typed","description":"","owner":"Payments","tags":["finance","月末"],"enabled":true,"task":{"type":"script","language":"shell","source":"echo \"$1\""},"params":"${belfry.due_at:%F}","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}', '[]', '[]', 1798589777319, 'token recorder', '', 1798589777319);
INSERT INTO public.job_revisions VALUES (100006, 1, 1002, '{"group":"billing","name":"dated","description":"","owner":"","tags":[],"enabled":true,"task":{"type":"script","language":"shell","source":"echo \"cannot close $1\" >&2; exit 3"},"params":"day ${belfry.due_at:%F}","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":["a@example.com"]},"copy_logs":"failed"}', '[]', '[]', 1798589777596, 'token recorder', '', 1798589777596);
INSERT INTO public.job_revisions VALUES (100007, 1, 1002, '{"group":"billing","name":"retried","description":"","owner":"","tags":[],"enabled":true,"task":{"type":"script","language":"shell","source":"[ \"$BELFRY_ATTEMPT\" = 2 ]"},"params":"","routing":"lru","blocking":"serial","misfire":"fire_once","retry":{"count":1,"delay_seconds":1},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}', '[]', '[]', 1798589777860, 'token recorder', '', 1798589777860);
INSERT INTO public.job_revisions VALUES (100008, 1, 1002, '{"group":"billing","name":"broadcast","description":"","owner":"","tags":[],"enabled":true,"task":{"type":"script","language":"shell","source":"exit \"$2\""},"params":"","routing":"broadcast","blocking":"serial","misfire":"fire_once","retry":{"count":1,"delay_seconds":1},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}', '[]', '[]', 1798589779069, 'token recorder', '', 1798589779069);
INSERT INTO public.job_revisions VALUES (100009, 1, 1002, '{"group":"billing","name":"timed-out","description":"","owner":"","tags":[],"enabled":true,"task":{"type":"script","language":"shell","source":"echo working; while kill -0 $PPID 2>/dev/null; do sleep 0.5; done"},"params":"","routing":"lfu","blocking":"serial","misfire":"fire_once","timeout_seconds":1,"retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}', '[]', '[]', 1798589780278, 'token recorder', '', 1798589780278);
INSERT INTO public.job_revisions VALUES (100010, 1, 1002, '{"group":"billing","name":"killed","description":"","owner":"","tags":[],"enabled":true,"task":{"type":"script","language":"shell","source":"echo working; while kill -0 $PPID 2>/dev/null; do sleep 0.5; done"},"params":"","routing":"first","blocking":"discard_later","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}', '[]', '[]', 1798589781372, 'token recorder', '', 1798589781372);
INSERT INTO public.job_revisions VALUES (100011, 1, 1003, '{"group":"by-hand","name":"refused","description":"","owner":"","tags":[],"enabled":true,"task":{"type":"handler","name":"unknown"},"params":"","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}', '[]', '[]', 1798589781897, 'token recorder', '', 1798589781897);
INSERT INTO public.job_revisions VALUES (100012, 1, 1002, '{"group":"billing","name":"revised","description":"","owner":"","tags":[],"enabled":true,"task":{"type":"script","language":"shell","source":"echo \"$1\""},"params":"","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}', '[]', '[]', 1798589782057, 'token recorder', '', 1798589782057);
INSERT INTO public.job_revisions VALUES (100012, 2, 1002, '{"group":"billing","name":"revised","description":"Second thoughts","owner":"","tags":[],"enabled":true,"task":{"type":"script","language":"shell","source":"echo \"$1\""},"params":"2","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}', '[]', '[]', 1798589782057, 'token recorder', 'edited', 1798589782208);
INSERT INTO public.job_revisions VALUES (100012, 3, 1002, '{"group":"billing","name":"revised","description":"","owner":"","tags":[],"enabled":true,"task":{"type":"script","language":"shell","source":"echo \"$1\""},"params":"","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}', '[]', '[]', 1798589782057, 'token recorder', 'Reverted to revision 1', 1798589782226);
INSERT INTO public.job_revisions VALUES (100012, 4, 1002, '{"group":"billing","name":"revised","description":"","owner":"","tags":[],"enabled":false,"task":{"type":"script","language":"shell","source":"echo \"$1\""},"params":"","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}', '[]', '[]', 1798589782057, 'token recorder', '', 1798589782245);
INSERT INTO public.job_revisions VALUES (100013, 1, 1002, '{"group":"billing","name":"deleted","description":"","owner":"","tags":[],"enabled":true,"task":{"type":"script","language":"shell","source":"echo \"cannot close $1\" >&2; exit 3"},"params":"","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}', '[]', '[]', 1798589782260, 'token recorder', '', 1798589782260);
INSERT INTO public.job_revisions VALUES (100014, 1, 1002, '{"group":"billing","name":"extract","description":"","owner":"","tags":[],"enabled":true,"task":{"type":"script","language":"shell","source":"echo \"$1\""},"params":"","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}', '[]', '[]', 1798589782515, 'token recorder', '', 1798589782515);
INSERT INTO public.job_revisions VALUES (100015, 1, 1002, '{"group":"billing","name":"sales","description":"","owner":"","tags":[],"enabled":true,"task":{"type":"script","language":"shell","source":"echo \"belfry-result: code $1\"; exit \"$1\""},"params":"0","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"after":{"parents":["billing/extract"],"when":"all_succeeded"},"alarm":{"emails":[]},"copy_logs":"failed"}', '[]', '[100014]', 1798589782535, 'token recorder', '', 1798589782535);
INSERT INTO public.job_revisions VALUES (100016, 1, 1002, '{"group":"billing","name":"refunds","description":"","owner":"","tags":[],"enabled":true,"task":{"type":"script","language":"shell","source":"echo \"belfry-result: code $1\"; exit \"$1\""},"params":"0","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"after":{"parents":["billing/extract"],"when":"all_succeeded"},"alarm":{"emails":[]},"copy_logs":"failed"}', '[]', '[100014]', 1798589782563, 'token recorder', '', 1798589782563);
INSERT INTO public.job_revisions VALUES (100030, 1, 1002, '{"group":"billing","name":"spread-rate","description":"","owner":"","tags":[],"enabled":true,"schedule":{"type":"fixed_rate","seconds":2},"starts_at":"2026-12-30T00:16:36+00:00","ends_at":"2026-12-30T00:16:40+00:00","spread_seconds":3,"task":{"type":"script","language":"shell","source":"echo \"$1\""},"params":"${belfry.due_at}","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}', '[]', '[]', 1798589784815, 'token recorder', '', 1798589784815);
INSERT INTO public.job_revisions VALUES (100017, 1, 1002, '{"group":"billing","name":"report","description":"","owner":"","tags":[],"enabled":true,"task":{"type":"script","language":"shell","source":"echo \"$1\""},"params":"${belfry.parent_messages}","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"after":{"parents":["billing/sales","billing/refunds"],"when":"all_succeeded"},"alarm":{"emails":[]},"copy_logs":"failed"}', '[]', '[100015,100016]', 1798589782610, 'token recorder', '', 1798589782610);
INSERT INTO public.job_revisions VALUES (100024, 1, 1002, '{"group":"billing","name":"delay","description":"","owner":"","tags":[],"enabled":true,"schedule":{"type":"fixed_delay","seconds":2},"starts_at":"2026-12-30T00:16:36+00:00","ends_at":"2026-12-30T00:16:42+00:00","task":{"type":"script","language":"shell","source":"echo \"$1\""},"params":"${belfry.due_at}","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}', '[]', '[]', 1798589784697, 'token recorder', '', 1798589784697);
INSERT INTO public.job_revisions VALUES (100031, 1, 1002, '{"group":"billing","name":"spread-pending","description":"","owner":"","tags":[],"enabled":true,"schedule":{"type":"cron","expression":"36 16 8 * * ?","zone":"Asia/Shanghai"},"spread_seconds":1839,"task":{"type":"script","language":"shell","source":"echo \"$1\""},"params":"${belfry.due_at}","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}', '[]', '[]', 1798589784840, 'token recorder', '', 1798589784840);
INSERT INTO public.job_revisions VALUES (100016, 2, 1002, '{"group":"billing","name":"refunds","description":"","owner":"","tags":[],"enabled":true,"task":{"type":"script","language":"shell","source":"echo \"belfry-result: code $1\"; exit \"$1\""},"params":"1","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"after":{"parents":["billing/extract"],"when":"all_succeeded"},"alarm":{"emails":[]},"copy_logs":"failed"}', '[]', '[100014]', 1798589782563, 'token recorder', 'edited', 1798589782956);
INSERT INTO public.job_revisions VALUES (100016, 3, 1002, '{"group":"billing","name":"refunds","description":"","owner":"","tags":[],"enabled":true,"task":{"type":"script","language":"shell","source":"echo \"belfry-result: code $1\"; exit \"$1\""},"params":"0","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"after":{"parents":["billing/extract"],"when":"all_succeeded"},"alarm":{"emails":[]},"copy_logs":"failed"}', '[]', '[100014]', 1798589782563, 'token recorder', 'edited', 1798589783572);
INSERT INTO public.job_revisions VALUES (100018, 1, 1002, '{"group":"billing","name":"cleared-child","description":"","owner":"","tags":[],"enabled":true,"task":{"type":"script","language":"shell","source":"echo \"cannot close $1\" >&2; exit 3"},"params":"","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}', '[]', '[]', 1798589783947, 'token recorder', '', 1798589783947);
INSERT INTO public.job_revisions VALUES (100019, 1, 1002, '{"group":"billing","name":"cleared-parent","description":"","owner":"","tags":[],"enabled":true,"task":{"type":"script","language":"shell","source":"echo \"$1\""},"params":"","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":["billing/cleared-child"],"alarm":{"emails":[]},"copy_logs":"failed"}', '[100018]', '[]', 1798589783978, 'token recorder', '', 1798589783978);
INSERT INTO public.job_revisions VALUES (100022, 1, 1002, '{"group":"billing","name":"rate","description":"","owner":"","tags":[],"enabled":true,"schedule":{"type":"fixed_rate","seconds":2},"starts_at":"2026-12-30T00:16:36+00:00","ends_at":"2026-12-30T00:16:40+00:00","task":{"type":"script","language":"shell","source":"echo \"$1\""},"params":"${belfry.due_at}","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}', '[]', '[]', 1798589784657, 'token recorder', '', 1798589784657);
INSERT INTO public.job_revisions VALUES (100023, 1, 1002, '{"group":"billing","name":"rate-hourly","description":"","owner":"","tags":[],"enabled":true,"schedule":{"type":"fixed_rate","seconds":3600},"starts_at":"2026-12-30T00:16:36+00:00","task":{"type":"script","language":"shell","source":"echo \"$1\""},"params":"${belfry.due_at}","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}', '[]', '[]', 1798589784679, 'token recorder', '', 1798589784679);
INSERT INTO public.job_revisions VALUES (100026, 1, 1002, '{"group":"billing","name":"once-later","description":"","owner":"","tags":[],"enabled":true,"schedule":{"type":"once","at":"2027-01-02T00:16:36+00:00"},"task":{"type":"script","language":"shell","source":"echo \"$1\""},"params":"${belfry.due_at}","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}', '[]', '[]', 1798589784751, 'token recorder', '', 1798589784751);
INSERT INTO public.job_revisions VALUES (100027, 1, 1002, '{"group":"billing","name":"spread-child","description":"","owner":"","tags":[],"enabled":true,"task":{"type":"script","language":"shell","source":"echo \"$1\""},"params":"${belfry.due_at}","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}', '[]', '[]', 1798589784766, 'token recorder', '', 1798589784766);
INSERT INTO public.job_revisions VALUES (100039, 1, 1002, '{"group":"billing","name":"blacked-out","description":"","owner":"","tags":[],"enabled":true,"schedule":{"type":"cron","expression":"* * * * * ?","zone":"Asia/Shanghai"},"starts_at":"2026-12-30T08:16:36+08:00","ends_at":"2026-12-30T08:16:40+08:00","calendar":{"name":"blackout","days_off":"skip"},"task":{"type":"script","language":"shell","source":"echo \"$1\""},"params":"${belfry.due_at}","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}', '[]', '[]', 1798589784975, 'token recorder', '', 1798589784975);
INSERT INTO public.job_revisions VALUES (100020, 1, 1002, '{"group":"billing","name":"daily","description":"","owner":"","tags":[],"enabled":true,"schedule":{"type":"cron","expression":"36 16 8 * * ?","zone":"Asia/Shanghai"},"task":{"type":"script","language":"shell","source":"echo \"$1\""},"params":"${belfry.due_at}","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[],"deadline_seconds":600},"copy_logs":"failed"}', '[]', '[]', 1798589784614, 'token recorder', '', 1798589784614);
INSERT INTO public.job_revisions VALUES (100033, 1, 1002, '{"group":"billing","name":"spread-removed","description":"","owner":"","tags":[],"enabled":true,"schedule":{"type":"cron","expression":"36 16 8 * * ?","zone":"Asia/Shanghai"},"spread_seconds":1867,"task":{"type":"script","language":"shell","source":"echo \"$1\""},"params":"${belfry.due_at}","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}', '[]', '[]', 1798589784879, 'token recorder', '', 1798589784879);
INSERT INTO public.job_revisions VALUES (100036, 1, 1002, '{"group":"billing","name":"moved-spread","description":"","owner":"","tags":[],"enabled":true,"schedule":{"type":"cron","expression":"36 16 8 31 * ?","zone":"Asia/Shanghai"},"spread_seconds":4,"calendar":{"name":"around-today","days_off":"previous"},"task":{"type":"script","language":"shell","source":"echo \"$1\""},"params":"${belfry.due_at}","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}', '[]', '[]', 1798589784926, 'token recorder', '', 1798589784926);
INSERT INTO public.job_revisions VALUES (100043, 1, 1002, '{"group":"billing","name":"missed-fire_once","description":"","owner":"","tags":[],"enabled":true,"schedule":{"type":"cron","expression":"* * * * * ?","zone":"Asia/Shanghai"},"starts_at":"2026-12-30T08:16:50+08:00","ends_at":"2026-12-30T08:16:52+08:00","task":{"type":"script","language":"shell","source":"echo \"$1\""},"params":"","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}', '[]', '[]', 1798589806518, 'token recorder', '', 1798589806518);
INSERT INTO public.job_revisions VALUES (100021, 1, 1002, '{"group":"billing","name":"daily-failing","description":"","owner":"","tags":[],"enabled":true,"schedule":{"type":"cron","expression":"36 16 8 * * ?","zone":"Asia/Shanghai"},"task":{"type":"script","language":"shell","source":"echo \"cannot close $1\" >&2; exit 3"},"params":"${belfry.due_at:%F}","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}', '[]', '[]', 1798589784641, 'token recorder', '', 1798589784641);
INSERT INTO public.job_revisions VALUES (100025, 1, 1002, '{"group":"billing","name":"once","description":"","owner":"","tags":[],"enabled":true,"schedule":{"type":"once","at":"2026-12-30T00:16:36+00:00"},"task":{"type":"script","language":"shell","source":"echo \"$1\""},"params":"${belfry.due_at}","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}', '[]', '[]', 1798589784722, 'token recorder', '', 1798589784722);
INSERT INTO public.job_revisions VALUES (100028, 1, 1002, '{"group":"billing","name":"spread-daily","description":"","owner":"","tags":[],"enabled":true,"schedule":{"type":"cron","expression":"36 16 8 * * ?","zone":"Asia/Shanghai"},"spread_seconds":3,"task":{"type":"script","language":"shell","source":"echo \"$1\""},"params":"${belfry.due_at}","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":["billing/spread-child"],"alarm":{"emails":[]},"copy_logs":"failed"}', '[100027]', '[]', 1798589784780, 'token recorder', '', 1798589784780);
INSERT INTO public.job_revisions VALUES (100038, 1, 1002, '{"group":"billing","name":"day-off","description":"","owner":"","tags":[],"enabled":true,"schedule":{"type":"cron","expression":"* * * * * ?","zone":"Asia/Shanghai"},"starts_at":"2026-12-30T08:16:36+08:00","ends_at":"2026-12-30T08:16:40+08:00","calendar":{"name":"today-off","days_off":"skip"},"task":{"type":"script","language":"shell","source":"echo \"$1\""},"params":"${belfry.due_at}","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}', '[]', '[]', 1798589784958, 'token recorder', '', 1798589784958);
INSERT INTO public.job_revisions VALUES (100041, 1, 1002, '{"group":"billing","name":"cleared-rate","description":"","owner":"","tags":[],"enabled":true,"schedule":{"type":"fixed_rate","seconds":2},"starts_at":"2026-12-30T00:16:36+00:00","ends_at":"2026-12-30T00:16:40+00:00","task":{"type":"script","language":"shell","source":"echo \"$1\""},"params":"${belfry.due_at}","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}', '[]', '[]', 1798589785011, 'token recorder', '', 1798589785011);
INSERT INTO public.job_revisions VALUES (100044, 1, 1002, '{"group":"billing","name":"missed-fire_all","description":"","owner":"","tags":[],"enabled":true,"schedule":{"type":"cron","expression":"* * * * * ?","zone":"Asia/Shanghai"},"starts_at":"2026-12-30T08:16:50+08:00","ends_at":"2026-12-30T08:16:52+08:00","task":{"type":"script","language":"shell","source":"echo \"$1\""},"params":"","routing":"round","blocking":"serial","misfire":"fire_all","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}', '[]', '[]', 1798589806534, 'token recorder', '', 1798589806534);
INSERT INTO public.job_revisions VALUES (100029, 1, 1002, '{"group":"billing","name":"spread-frequent","description":"","owner":"","tags":[],"enabled":true,"schedule":{"type":"cron","expression":"*/2 * * * * ?","zone":"Asia/Shanghai"},"starts_at":"2026-12-30T08:16:36+08:00","ends_at":"2026-12-30T08:16:43+08:00","spread_seconds":5,"task":{"type":"script","language":"shell","source":"echo \"$1\""},"params":"${belfry.due_at}","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}', '[]', '[]', 1798589784800, 'token recorder', '', 1798589784800);
INSERT INTO public.job_revisions VALUES (100032, 1, 1002, '{"group":"billing","name":"spread-twice","description":"","owner":"","tags":[],"enabled":true,"schedule":{"type":"cron","expression":"36 16 8 * * ?","zone":"Asia/Shanghai"},"task":{"type":"script","language":"shell","source":"echo \"$1\""},"params":"${belfry.due_at}","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}', '[]', '[]', 1798589784860, 'token recorder', '', 1798589784860);
INSERT INTO public.job_revisions VALUES (100035, 1, 1002, '{"group":"billing","name":"moved-next","description":"","owner":"","tags":[],"enabled":true,"schedule":{"type":"cron","expression":"36 16 8 29 * ?","zone":"Asia/Shanghai"},"calendar":{"name":"around-today","days_off":"next"},"task":{"type":"script","language":"shell","source":"echo \"$1\""},"params":"${belfry.due_at}","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}', '[]', '[]', 1798589784910, 'token recorder', '', 1798589784910);
INSERT INTO public.job_revisions VALUES (100033, 2, 1002, '{"group":"billing","name":"spread-removed","description":"","owner":"","tags":[],"enabled":true,"schedule":{"type":"cron","expression":"36 16 8 * * ?","zone":"Asia/Shanghai"},"task":{"type":"script","language":"shell","source":"echo \"$1\""},"params":"${belfry.due_at}","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}', '[]', '[]', 1798589784879, 'token recorder', 'edited', 1798589796205);
INSERT INTO public.job_revisions VALUES (100034, 1, 1002, '{"group":"billing","name":"moved-previous","description":"","owner":"","tags":[],"enabled":true,"schedule":{"type":"cron","expression":"36 16 8 31 * ?","zone":"Asia/Shanghai"},"calendar":{"name":"around-today","days_off":"previous"},"task":{"type":"script","language":"shell","source":"echo \"$1\""},"params":"${belfry.due_at}","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}', '[]', '[]', 1798589784894, 'token recorder', '', 1798589784894);
INSERT INTO public.job_revisions VALUES (100037, 1, 1002, '{"group":"billing","name":"moved-pending","description":"","owner":"","tags":[],"enabled":true,"schedule":{"type":"cron","expression":"36 16 8 30 * ?","zone":"Asia/Shanghai"},"calendar":{"name":"today-off","days_off":"next"},"task":{"type":"script","language":"shell","source":"echo \"$1\""},"params":"${belfry.due_at}","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}', '[]', '[]', 1798589784942, 'token recorder', '', 1798589784942);
INSERT INTO public.job_revisions VALUES (100040, 1, 1002, '{"group":"billing","name":"cleared-cron","description":"","owner":"","tags":[],"enabled":true,"schedule":{"type":"cron","expression":"* * * * * ?","zone":"Asia/Shanghai"},"starts_at":"2026-12-30T08:16:36+08:00","ends_at":"2026-12-30T08:16:38+08:00","task":{"type":"script","language":"shell","source":"echo \"$1\""},"params":"${belfry.due_at}","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}', '[]', '[]', 1798589784995, 'token recorder', '', 1798589784995);
INSERT INTO public.job_revisions VALUES (100032, 2, 1002, '{"group":"billing","name":"spread-twice","description":"","owner":"","tags":[],"enabled":true,"schedule":{"type":"cron","expression":"36 16 8 * * ?","zone":"Asia/Shanghai"},"spread_seconds":11,"task":{"type":"script","language":"shell","source":"echo \"$1\""},"params":"${belfry.due_at}","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}', '[]', '[]', 1798589784860, 'token recorder', 'edited', 1798589796165);
INSERT INTO public.job_revisions VALUES (100042, 1, 1002, '{"group":"billing","name":"missed-skip","description":"","owner":"","tags":[],"enabled":true,"schedule":{"type":"cron","expression":"* * * * * ?","zone":"Asia/Shanghai"},"starts_at":"2026-12-30T08:16:50+08:00","ends_at":"2026-12-30T08:16:52+08:00","task":{"type":"script","language":"shell","source":"echo \"$1\""},"params":"","routing":"round","blocking":"serial","misfire":"skip","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}', '[]', '[]', 1798589806502, 'token recorder', '', 1798589806502);
INSERT INTO public.job_revisions VALUES (100045, 1, 1002, '{"group":"billing","name":"cleared-backfill","description":"","owner":"","tags":[],"enabled":true,"schedule":{"type":"cron","expression":"59 16 14 * * ?","zone":"Asia/Shanghai"},"task":{"type":"script","language":"shell","source":"echo \"$1\""},"params":"${belfry.due_at:%F}","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}', '[]', '[]', 1798589819210, 'token recorder', '', 1798589819210);
INSERT INTO public.job_revisions VALUES (100046, 1, 1002, '{"group":"billing","name":"backfill-cancelled","description":"","owner":"","tags":[],"enabled":true,"schedule":{"type":"cron","expression":"59 16 14 * * ?","zone":"Asia/Shanghai"},"task":{"type":"script","language":"shell","source":"echo working; while kill -0 $PPID 2>/dev/null; do sleep 0.5; done"},"params":"","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}', '[]', '[]', 1798589819622, 'token recorder', '', 1798589819622);
INSERT INTO public.job_revisions VALUES (100047, 1, 1002, '{"group":"billing","name":"backfill-live","description":"","owner":"","tags":[],"enabled":true,"schedule":{"type":"cron","expression":"59 16 14 * * ?","zone":"Asia/Shanghai"},"task":{"type":"script","language":"shell","source":"[ \"$1\" = 2026-12-26 ] && exit; echo working; while kill -0 $PPID 2>/dev/null; do sleep 0.5; done"},"params":"${belfry.due_at:%F}","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}', '[]', '[]', 1798589819962, 'token recorder', '', 1798589819962);
INSERT INTO public.job_revisions VALUES (100048, 1, 1002, '{"group":"billing","name":"live-child","description":"","owner":"","tags":[],"enabled":true,"task":{"type":"script","language":"shell","source":"echo \"$1\""},"params":"","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[],"deadline_seconds":7200},"copy_logs":"failed"}', '[]', '[]', 1798589820135, 'token recorder', '', 1798589820135);
INSERT INTO public.job_revisions VALUES (100049, 1, 1002, '{"group":"billing","name":"live","description":"","owner":"","tags":[],"enabled":true,"schedule":{"type":"cron","expression":"3 17 8 * * ?","zone":"Asia/Shanghai"},"spread_seconds":2,"task":{"type":"script","language":"shell","source":"echo working; while kill -0 $PPID 2>/dev/null; do sleep 0.5; done"},"params":"","routing":"first","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":["billing/live-child"],"alarm":{"emails":[],"expected_seconds":7200},"copy_logs":"failed"}', '[100048]', '[]', 1798589820153, 'token recorder', '', 1798589820153);
INSERT INTO public.job_revisions VALUES (100050, 1, 1002, '{"group":"billing","name":"live-delay","description":"","owner":"","tags":[],"enabled":true,"schedule":{"type":"fixed_delay","seconds":1},"task":{"type":"script","language":"shell","source":"echo working; while kill -0 $PPID 2>/dev/null; do sleep 0.5; done"},"params":"","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}', '[]', '[]', 1798589820180, 'token recorder', '', 1798589820180);
INSERT INTO public.job_revisions VALUES (100051, 1, 1002, '{"group":"billing","name":"live-held","description":"","owner":"","tags":[],"enabled":true,"task":{"type":"script","language":"shell","source":"echo working; while kill -0 $PPID 2>/dev/null; do sleep 0.5; done"},"params":"","routing":"round","blocking":"serial","max_concurrent":1,"misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}', '[]', '[]', 1798589820206, 'token recorder', '', 1798589820206);
INSERT INTO public.job_revisions VALUES (100052, 1, 1002, '{"group":"billing","name":"live-retry","description":"","owner":"","tags":[],"enabled":true,"task":{"type":"script","language":"shell","source":"echo \"cannot close $1\" >&2; exit 3"},"params":"","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":1,"delay_seconds":600},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}', '[]', '[]', 1798589820590, 'token recorder', '', 1798589820590);
INSERT INTO public.job_revisions VALUES (100053, 1, 1002, '{"group":"billing","name":"step-child","description":"","owner":"","tags":[],"enabled":true,"task":{"type":"script","language":"shell","source":"echo \"$1\""},"params":"","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}', '[]', '[]', 1798589824700, 'token recorder', '', 1798589824700);
INSERT INTO public.job_revisions VALUES (100054, 1, 1002, '{"group":"billing","name":"step-pending","description":"","owner":"","tags":[],"enabled":true,"task":{"type":"script","language":"shell","source":"echo \"$1\""},"params":"","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":["billing/step-child"],"alarm":{"emails":[]},"copy_logs":"failed"}', '[100053]', '[]', 1798589824736, 'token recorder', '', 1798589824736);
INSERT INTO public.job_revisions VALUES (100055, 1, 1002, '{"group":"billing","name":"signal-pending","description":"","owner":"","tags":[],"enabled":true,"task":{"type":"script","language":"shell","source":"echo \"cannot close $1\" >&2; exit 3"},"params":"","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}', '[]', '[]', 1798589824943, 'token recorder', '', 1798589824943);
INSERT INTO public.job_revisions VALUES (100056, 1, 1002, '{"group":"billing","name":"clearing-pending","description":"","owner":"","tags":[],"enabled":true,"task":{"type":"script","language":"shell","source":"echo \"$1\""},"params":"","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}', '[]', '[]', 1798589825130, 'token recorder', '', 1798589825130);
INSERT INTO public.job_tags VALUES ('finance', 100005);
INSERT INTO public.job_tags VALUES ('月末', 100005);
INSERT INTO public.jobs VALUES (1, 1, 'imported', 'imported', 0, 'li', 'work', NULL, NULL);
INSERT INTO public.jobs VALUES (2, 1, 'imported-child', 'imported-child', 0, 'li', 'work', NULL, NULL);
INSERT INTO public.jobs VALUES (100003, 1004, 'copied', 'copied', 0, '', 'shell', NULL, NULL);
INSERT INTO public.jobs VALUES (100004, 1004, 'lost', 'lost', 0, '', 'shell', NULL, NULL);
INSERT INTO public.jobs VALUES (100005, 1002, 'typed', 'typed', 1, 'payments', 'shell', NULL, NULL);
INSERT INTO public.jobs VALUES (100006, 1002, 'dated', 'dated', 1, '', 'shell', NULL, NULL);
INSERT INTO public.jobs VALUES (100007, 1002, 'retried', 'retried', 1, '', 'shell', NULL, NULL);
INSERT INTO public.jobs VALUES (100008, 1002, 'broadcast', 'broadcast', 1, '', 'shell', NULL, NULL);
INSERT INTO public.jobs VALUES (100009, 1002, 'timed-out', 'timed-out', 1, '', 'shell', NULL, NULL);
INSERT INTO public.jobs VALUES (100010, 1002, 'killed', 'killed', 1, '', 'shell', NULL, NULL);
INSERT INTO public.jobs VALUES (100011, 1003, 'refused', 'refused', 1, '', 'unknown', NULL, NULL);
INSERT INTO public.jobs VALUES (100012, 1002, 'revised', 'revised', 0, '', 'shell', NULL, NULL);
INSERT INTO public.jobs VALUES (100013, 1002, 'deleted', NULL, 1, '', 'shell', NULL, 1798589782421);
INSERT INTO public.jobs VALUES (100014, 1002, 'extract', 'extract', 1, '', 'shell', NULL, NULL);
INSERT INTO public.jobs VALUES (100015, 1002, 'sales', 'sales', 1, '', 'shell', NULL, NULL);
INSERT INTO public.jobs VALUES (100017, 1002, 'report', 'report', 1, '', 'shell', NULL, NULL);
INSERT INTO public.jobs VALUES (100016, 1002, 'refunds', 'refunds', 1, '', 'shell', NULL, NULL);
INSERT INTO public.jobs VALUES (100018, 1002, 'cleared-child', 'cleared-child', 1, '', 'shell', NULL, NULL);
INSERT INTO public.jobs VALUES (100019, 1002, 'cleared-parent', 'cleared-parent', 1, '', 'shell', NULL, NULL);
INSERT INTO public.jobs VALUES (100020, 1002, 'daily', 'daily', 1, '', 'shell', NULL, NULL);
INSERT INTO public.jobs VALUES (100021, 1002, 'daily-failing', 'daily-failing', 1, '', 'shell', NULL, NULL);
INSERT INTO public.jobs VALUES (100022, 1002, 'rate', 'rate', 1, '', 'shell', NULL, NULL);
INSERT INTO public.jobs VALUES (100023, 1002, 'rate-hourly', 'rate-hourly', 1, '', 'shell', NULL, NULL);
INSERT INTO public.jobs VALUES (100024, 1002, 'delay', 'delay', 1, '', 'shell', NULL, NULL);
INSERT INTO public.jobs VALUES (100025, 1002, 'once', 'once', 1, '', 'shell', NULL, NULL);
INSERT INTO public.jobs VALUES (100026, 1002, 'once-later', 'once-later', 1, '', 'shell', NULL, NULL);
INSERT INTO public.jobs VALUES (100027, 1002, 'spread-child', 'spread-child', 1, '', 'shell', NULL, NULL);
INSERT INTO public.jobs VALUES (100028, 1002, 'spread-daily', 'spread-daily', 1, '', 'shell', NULL, NULL);
INSERT INTO public.jobs VALUES (100029, 1002, 'spread-frequent', 'spread-frequent', 1, '', 'shell', NULL, NULL);
INSERT INTO public.jobs VALUES (100030, 1002, 'spread-rate', 'spread-rate', 1, '', 'shell', NULL, NULL);
INSERT INTO public.jobs VALUES (100031, 1002, 'spread-pending', 'spread-pending', 1, '', 'shell', NULL, NULL);
INSERT INTO public.jobs VALUES (100034, 1002, 'moved-previous', 'moved-previous', 1, '', 'shell', 'around-today', NULL);
INSERT INTO public.jobs VALUES (100035, 1002, 'moved-next', 'moved-next', 1, '', 'shell', 'around-today', NULL);
INSERT INTO public.jobs VALUES (100036, 1002, 'moved-spread', 'moved-spread', 1, '', 'shell', 'around-today', NULL);
INSERT INTO public.jobs VALUES (100037, 1002, 'moved-pending', 'moved-pending', 1, '', 'shell', 'today-off', NULL);
INSERT INTO public.jobs VALUES (100038, 1002, 'day-off', 'day-off', 1, '', 'shell', 'today-off', NULL);
INSERT INTO public.jobs VALUES (100039, 1002, 'blacked-out', 'blacked-out', 1, '', 'shell', 'blackout', NULL);
INSERT INTO public.jobs VALUES (100040, 1002, 'cleared-cron', 'cleared-cron', 1, '', 'shell', NULL, NULL);
INSERT INTO public.jobs VALUES (100041, 1002, 'cleared-rate', 'cleared-rate', 1, '', 'shell', NULL, NULL);
INSERT INTO public.jobs VALUES (100032, 1002, 'spread-twice', 'spread-twice', 1, '', 'shell', NULL, NULL);
INSERT INTO public.jobs VALUES (100033, 1002, 'spread-removed', 'spread-removed', 1, '', 'shell', NULL, NULL);
INSERT INTO public.jobs VALUES (100042, 1002, 'missed-skip', 'missed-skip', 1, '', 'shell', NULL, NULL);
INSERT INTO public.jobs VALUES (100043, 1002, 'missed-fire_once', 'missed-fire_once', 1, '', 'shell', NULL, NULL);
INSERT INTO public.jobs VALUES (100044, 1002, 'missed-fire_all', 'missed-fire_all', 1, '', 'shell', NULL, NULL);
INSERT INTO public.jobs VALUES (100045, 1002, 'cleared-backfill', 'cleared-backfill', 1, '', 'shell', NULL, NULL);
INSERT INTO public.jobs VALUES (100046, 1002, 'backfill-cancelled', 'backfill-cancelled', 1, '', 'shell', NULL, NULL);
INSERT INTO public.jobs VALUES (100047, 1002, 'backfill-live', 'backfill-live', 1, '', 'shell', NULL, NULL);
INSERT INTO public.jobs VALUES (100048, 1002, 'live-child', 'live-child', 1, '', 'shell', NULL, NULL);
INSERT INTO public.jobs VALUES (100049, 1002, 'live', 'live', 1, '', 'shell', NULL, NULL);
INSERT INTO public.jobs VALUES (100050, 1002, 'live-delay', 'live-delay', 1, '', 'shell', NULL, NULL);
INSERT INTO public.jobs VALUES (100051, 1002, 'live-held', 'live-held', 1, '', 'shell', NULL, NULL);
INSERT INTO public.jobs VALUES (100052, 1002, 'live-retry', 'live-retry', 1, '', 'shell', NULL, NULL);
INSERT INTO public.jobs VALUES (100053, 1002, 'step-child', 'step-child', 1, '', 'shell', NULL, NULL);
INSERT INTO public.jobs VALUES (100054, 1002, 'step-pending', 'step-pending', 1, '', 'shell', NULL, NULL);
INSERT INTO public.jobs VALUES (100055, 1002, 'signal-pending', 'signal-pending', 1, '', 'shell', NULL, NULL);
INSERT INTO public.jobs VALUES (100056, 1002, 'clearing-pending', 'clearing-pending', 1, '', 'shell', NULL, NULL);
INSERT INTO public.later_attempts VALUES (100000012, 100000011, '{"number":2,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:35015/","sent_at":1798589778933,"journal":"182f0b15c81843b79c5dc9f76ec0fb7a","placement":{"passed_over":[["just_failed",1]]}},"started_at":1798589778942,"finished_at":1798589778946}');
INSERT INTO public.later_attempts VALUES (100000014, 100000013, '{"number":1,"shard":1,"state":"failed","message":"exit code 1","delivery":{"executor":"http://127.0.0.1:37327/","sent_at":1798589779084,"journal":"5aa63839811d53da298491c846500ea1","placement":{"rivals":1}},"started_at":1798589779098,"finished_at":1798589779103}');
INSERT INTO public.later_attempts VALUES (100000015, 100000013, '{"number":2,"shard":1,"state":"failed","message":"exit code 1","delivery":{"executor":"http://127.0.0.1:37327/","sent_at":1798589780208,"journal":"5aa63839811d53da298491c846500ea1","placement":{"rivals":1}},"started_at":1798589780215,"finished_at":1798589780219}');
INSERT INTO public.later_attempts VALUES (100000096, 100000095, '{"number":2,"state":"waiting","message":"attempt 2 of 2 is due at 2026-12-30T00:27:00Z, after: exit code 3: cannot close","pending":{"wake_at":1798590420637}}');
INSERT INTO public.log_copies VALUES (100000003, 100000003, 1, NULL, 5, '2026-12-30T00:16:15.188Z INFO  belfry: started run 100000003
2026-12-30T00:16:15.192Z INFO  stdout: belfry-result: code 0
2026-12-30T00:16:15.193Z INFO  belfry: succeeded after 0.005 s: code 0
2026-12-30T00:16:15.224Z INFO  belfry: the admin has the result
');
INSERT INTO public.log_copies VALUES (100000004, 100000004, 1, NULL, 5, '2026-12-30T00:16:15.330Z INFO  belfry: started run 100000004
2026-12-30T00:16:15.335Z INFO  stdout: belfry-result: code 1
2026-12-30T00:16:15.336Z ERROR belfry: failed after 0.006 s: exit code 1
2026-12-30T00:16:15.376Z INFO  belfry: the admin has the result
');
INSERT INTO public.log_copies VALUES (100000005, 100000005, 1, NULL, 5, '2026-12-30T00:16:15.468Z INFO  belfry: started run 100000005
2026-12-30T00:16:15.472Z INFO  stdout: working
2026-12-30T00:16:15.910Z ERROR belfry: interrupted after 0.445 s: the executor stopped unexpectedly while this attempt was running; its processes ran on until the executor restarted and ended them
2026-12-30T00:16:15.943Z INFO  belfry: the admin has the result
');
INSERT INTO public.log_copies VALUES (100000009, 100000009, 1, NULL, 5, '2026-12-30T00:16:17.625Z INFO  belfry: started run 100000009
2026-12-30T00:16:17.630Z WARN  stderr: cannot close day 2026-01-27
2026-12-30T00:16:17.631Z ERROR belfry: failed after 0.006 s: exit code 3: cannot close day 2026-01-27
2026-12-30T00:16:17.652Z INFO  belfry: the admin has the result
');
INSERT INTO public.log_copies VALUES (100000010, 100000010, 1, NULL, 5, '2026-12-30T00:16:17.747Z INFO  belfry: started run 100000010
2026-12-30T00:16:17.752Z WARN  stderr: cannot close day 2026-12-30
2026-12-30T00:16:17.752Z ERROR belfry: failed after 0.005 s: exit code 3: cannot close day 2026-12-30
2026-12-30T00:16:17.769Z INFO  belfry: the admin has the result
');
INSERT INTO public.log_copies VALUES (100000011, 100000011, 1, NULL, 4, '2026-12-30T00:16:17.889Z INFO  belfry: started run 100000011
2026-12-30T00:16:17.894Z ERROR belfry: failed after 0.005 s: exit code 1
2026-12-30T00:16:17.909Z INFO  belfry: the admin has the result
');
INSERT INTO public.log_copies VALUES (100000014, 100000013, 1, NULL, 4, '2026-12-30T00:16:19.098Z INFO  belfry: started run 100000013, shard 1 of 2
2026-12-30T00:16:19.103Z ERROR belfry: failed after 0.005 s: exit code 1
2026-12-30T00:16:19.128Z INFO  belfry: the admin has the result
');
INSERT INTO public.log_copies VALUES (100000013, 100000013, 1, NULL, 4, '2026-12-30T00:16:19.092Z INFO  belfry: started run 100000013, shard 0 of 2
2026-12-30T00:16:19.096Z INFO  belfry: succeeded after 0.004 s
2026-12-30T00:16:19.114Z INFO  belfry: the admin has the result
');
INSERT INTO public.log_copies VALUES (100000015, 100000013, 1, NULL, 4, '2026-12-30T00:16:20.215Z INFO  belfry: started run 100000013, try 2, shard 1 of 2
2026-12-30T00:16:20.219Z ERROR belfry: failed after 0.004 s: exit code 1
2026-12-30T00:16:20.242Z INFO  belfry: the admin has the result
');
INSERT INTO public.log_copies VALUES (100000016, 100000016, 1, NULL, 7, '2026-12-30T00:16:20.302Z INFO  belfry: started run 100000016
2026-12-30T00:16:20.308Z INFO  stdout: working
2026-12-30T00:16:21.304Z WARN  belfry: stopping: it outlasted its timeout of 1 s
2026-12-30T00:16:21.340Z WARN  belfry: ended by signal: 15 (SIGTERM)
2026-12-30T00:16:21.340Z ERROR belfry: timed out after 1.038 s: it outlasted its timeout of 1 s
2026-12-30T00:16:21.356Z INFO  belfry: the admin has the result
');
INSERT INTO public.log_copies VALUES (100000019, 100000019, 1, NULL, NULL, NULL);
INSERT INTO public.log_copies VALUES (100000021, 100000021, 1, NULL, 5, '2026-12-30T00:16:22.285Z INFO  belfry: started run 100000021
2026-12-30T00:16:22.288Z WARN  stderr: cannot close 
2026-12-30T00:16:22.290Z ERROR belfry: failed after 0.005 s: exit code 3: cannot close
2026-12-30T00:16:22.313Z INFO  belfry: the admin has the result
');
INSERT INTO public.log_copies VALUES (100000028, 100000028, 1, NULL, 5, '2026-12-30T00:16:23.069Z INFO  belfry: started run 100000028
2026-12-30T00:16:23.081Z INFO  stdout: belfry-result: code 1
2026-12-30T00:16:23.082Z ERROR belfry: failed after 0.013 s: exit code 1
2026-12-30T00:16:23.131Z INFO  belfry: the admin has the result
');
INSERT INTO public.log_copies VALUES (100000032, 100000032, 1, NULL, 5, '2026-12-30T00:16:23.318Z INFO  belfry: started run 100000032
2026-12-30T00:16:23.322Z INFO  stdout: belfry-result: code 1
2026-12-30T00:16:23.323Z ERROR belfry: failed after 0.005 s: exit code 1
2026-12-30T00:16:23.365Z INFO  belfry: the admin has the result
');
INSERT INTO public.log_copies VALUES (100000043, 100000043, 1, NULL, 5, '2026-12-30T00:16:36.042Z INFO  belfry: started run 100000043
2026-12-30T00:16:36.062Z WARN  stderr: cannot close 2026-12-30
2026-12-30T00:16:36.062Z ERROR belfry: failed after 0.020 s: exit code 3: cannot close 2026-12-30
2026-12-30T00:16:36.145Z INFO  belfry: the admin has the result
');
INSERT INTO public.log_copies VALUES (100000095, 100000095, 1, NULL, 5, '2026-12-30T00:17:00.621Z INFO  belfry: started run 100000095
2026-12-30T00:17:00.627Z WARN  stderr: cannot close 
2026-12-30T00:17:00.628Z ERROR belfry: failed after 0.007 s: exit code 3: cannot close
2026-12-30T00:17:00.648Z INFO  belfry: the admin has the result
');
INSERT INTO public.log_copies VALUES (100000101, 100000101, 1, NULL, 5, '2026-12-30T00:17:04.993Z INFO  belfry: started run 100000101
2026-12-30T00:17:05.000Z WARN  stderr: cannot close 
2026-12-30T00:17:05.002Z ERROR belfry: failed after 0.009 s: exit code 3: cannot close
2026-12-30T00:17:05.037Z INFO  belfry: the admin has the result
');
INSERT INTO public.recipients VALUES (0, 'a@example.com', 1798589858471, 1798589778014, '{"leased_until":0,"paused_until":1798589858471,"broken_since":1798589778014,"problem":"no mail server is configured; set BELFRY_SMTP_URL and BELFRY_MAIL_FROM","failures":4,"minute_began":0,"sent_in_minute":0}');
INSERT INTO public.recipients VALUES (1, '', 1798589879936, NULL, '{"leased_until":0,"paused_until":1798589879936,"broken_since":null,"problem":null,"failures":0,"minute_began":1798589778019,"sent_in_minute":10}');
INSERT INTO public.recipients VALUES (2, '', 1798589858439, 1798589782079, '{"leased_until":0,"paused_until":1798589858439,"broken_since":1798589782079,"problem":"the receiver answered HTTP 500 ({})","failures":4,"minute_began":0,"sent_in_minute":0}');
INSERT INTO public.run_totals VALUES (0, 1798372800000, -1, 5, 1, 0, 0, 0, 0, 0, 0, 0);
INSERT INTO public.run_totals VALUES (1004, 1798588800000, 33, 1, 1, 0, 0, 1, 0, 0, 0, 0);
INSERT INTO public.run_totals VALUES (1003, 1798588800000, 33, 0, 1, 0, 0, 0, 0, 0, 0, 0);
INSERT INTO public.run_totals VALUES (0, 1798588800000, 74, 16, 1, 0, 1, 0, 2, 4, 35450025, 8358);
INSERT INTO public.run_totals VALUES (1002, 1798588800000, 74, 16, 1, 0, 1, 0, 2, 4, 35450025, 8358);
INSERT INTO public.run_totals VALUES (0, 1798588800000, 33, 48, 11, 1, 1, 1, 7, 29, 55757693, 14);
INSERT INTO public.run_totals VALUES (1002, 1798588800000, 33, 47, 9, 1, 1, 0, 7, 29, 55757693, 14);
INSERT INTO public.runs VALUES (1, 1, 1, 1, 'schedule', 1798503374000, NULL, 1798503374000, 1, NULL, 'succeeded', NULL, NULL, 1798503374000, '{"run":{"is_imported":true},"attempt":{"number":1,"state":"succeeded","finished_at":1798503374000}}');
INSERT INTO public.runs VALUES (2, 2, 1, 1, 'schedule', 1798503374000, NULL, 1798503374000, 2, NULL, 'failed', 'out of stock', NULL, 1798503374000, '{"run":{"is_imported":true},"attempt":{"number":1,"state":"failed","message":"out of stock","finished_at":1798503374000}}');
INSERT INTO public.runs VALUES (100000003, 100003, 1004, 1, 'api', 1798589775173, NULL, 1798589775173, 100000003, NULL, 'succeeded', NULL, NULL, 1798589775193, '{"run":{"started_by":"token recorder","params":"0"},"attempt":{"number":1,"state":"succeeded","message":"code 0","delivery":{"executor":"http://127.0.0.1:42019/","sent_at":1798589775173,"journal":"ec187725950c73ce8afb4fb7573075fe"},"started_at":1798589775188,"finished_at":1798589775193}}');
INSERT INTO public.runs VALUES (100000004, 100003, 1004, 1, 'api', 1798589775316, NULL, 1798589775316, 100000004, 100000003, 'failed', 'exit code 1', NULL, 1798589775336, '{"run":{"started_by":"token recorder","params":"1"},"attempt":{"number":1,"state":"failed","message":"exit code 1","delivery":{"executor":"http://127.0.0.1:42019/","sent_at":1798589775316,"journal":"ec187725950c73ce8afb4fb7573075fe"},"started_at":1798589775330,"finished_at":1798589775336}}');
INSERT INTO public.runs VALUES (100000005, 100004, 1004, 1, 'api', 1798589775448, NULL, 1798589775448, 100000005, NULL, 'lost', 'the executor stopped unexpectedly while this attempt was running; its processes ran on until the executor restarted and ended them', NULL, 1798589775910, '{"run":{"started_by":"token recorder"},"attempt":{"number":1,"state":"lost","message":"the executor stopped unexpectedly while this attempt was running; its processes ran on until the executor restarted and ended them","delivery":{"executor":"http://127.0.0.1:42019/","sent_at":1798589775448,"journal":"ec187725950c73ce8afb4fb7573075fe"},"started_at":1798589775465,"finished_at":1798589775910,"lost_at":1798589775925}}');
INSERT INTO public.runs VALUES (100000006, 100005, 1002, 1, 'api', 1798589777337, NULL, 1798589777337, 100000006, NULL, 'succeeded', NULL, NULL, 1798589777352, '{"run":{"started_by":"token recorder","params":"it''s \\ \"typed\" 🔔"},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:35015/","sent_at":1798589777337,"journal":"182f0b15c81843b79c5dc9f76ec0fb7a","placement":{"rivals":1}},"started_at":1798589777347,"finished_at":1798589777352}}');
INSERT INTO public.runs VALUES (100000007, 100005, 1002, 1, 'api', 1798589777458, NULL, 1798589777458, 100000007, 100000006, 'succeeded', NULL, NULL, 1798589777472, '{"run":{"started_by":"token recorder","params":"typed 2026-12-30"},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:37327/","sent_at":1798589777458,"journal":"5aa63839811d53da298491c846500ea1","placement":{"rivals":1}},"started_at":1798589777468,"finished_at":1798589777472}}');
INSERT INTO public.runs VALUES (100000008, 100005, 1002, 1, 'api', 1798589777583, NULL, 1798589777583, 100000008, 100000007, 'succeeded', NULL, NULL, 1798589777596, '{"run":{"started_by":"token recorder","params":"typed 2026-12-30"},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:35015/","sent_at":1798589777583,"journal":"182f0b15c81843b79c5dc9f76ec0fb7a","placement":{"rivals":1}},"started_at":1798589777590,"finished_at":1798589777596}}');
INSERT INTO public.runs VALUES (100000009, 100006, 1002, 1, 'api', 1798589777618, NULL, 1798589777618, 100000009, NULL, 'failed', 'exit code 3: cannot close day 2026-01-27', NULL, 1798589777631, '{"run":{"started_by":"token recorder","params":"day 2026-01-27"},"attempt":{"number":1,"state":"failed","message":"exit code 3: cannot close day 2026-01-27","delivery":{"executor":"http://127.0.0.1:37327/","sent_at":1798589777618,"journal":"5aa63839811d53da298491c846500ea1","placement":{"rivals":1}},"started_at":1798589777625,"finished_at":1798589777631}}');
INSERT INTO public.runs VALUES (100000010, 100006, 1002, 1, 'api', 1798589777738, NULL, 1798589777738, 100000010, 100000009, 'failed', 'exit code 3: cannot close day 2026-12-30', NULL, 1798589777752, '{"run":{"started_by":"token recorder","params":"day 2026-12-30"},"attempt":{"number":1,"state":"failed","message":"exit code 3: cannot close day 2026-12-30","delivery":{"executor":"http://127.0.0.1:35015/","sent_at":1798589777738,"journal":"182f0b15c81843b79c5dc9f76ec0fb7a","placement":{"rivals":1}},"started_at":1798589777747,"finished_at":1798589777752}}');
INSERT INTO public.runs VALUES (100000011, 100007, 1002, 1, 'api', 1798589777877, NULL, 1798589777877, 100000011, NULL, 'succeeded', NULL, NULL, 1798589778946, '{"run":{"started_by":"token recorder"},"attempt":{"number":1,"state":"failed","message":"exit code 1","delivery":{"executor":"http://127.0.0.1:37327/","sent_at":1798589777877,"journal":"5aa63839811d53da298491c846500ea1","placement":{"rivals":1}},"started_at":1798589777889,"finished_at":1798589777894},"more":true}');
INSERT INTO public.runs VALUES (100000013, 100008, 1002, 1, 'api', 1798589779084, NULL, 1798589779084, 100000013, NULL, 'failed', '1 of 2 shards did not succeed; shard 1: exit code 1', NULL, 1798589780219, '{"run":{"started_by":"token recorder","shards":2},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:35015/","sent_at":1798589779084,"journal":"182f0b15c81843b79c5dc9f76ec0fb7a","placement":{"rivals":1}},"started_at":1798589779092,"finished_at":1798589779096},"more":true}');
INSERT INTO public.runs VALUES (100000016, 100009, 1002, 1, 'api', 1798589780293, NULL, 1798589780293, 100000016, NULL, 'timed_out', 'it outlasted its timeout of 1 s', NULL, 1798589781340, '{"run":{"started_by":"token recorder"},"attempt":{"number":1,"state":"timed_out","message":"it outlasted its timeout of 1 s","delivery":{"executor":"http://127.0.0.1:37327/","sent_at":1798589780293,"journal":"5aa63839811d53da298491c846500ea1","placement":{"rivals":1}},"started_at":1798589780302,"finished_at":1798589781340}}');
INSERT INTO public.runs VALUES (100000020, 100012, 1002, 1, 'api', 1798589782081, NULL, 1798589782081, 100000020, NULL, 'succeeded', NULL, NULL, 1798589782093, '{"run":{"started_by":"token recorder"},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:37327/","sent_at":1798589782081,"journal":"5aa63839811d53da298491c846500ea1","placement":{"rivals":1}},"started_at":1798589782089,"finished_at":1798589782093}}');
INSERT INTO public.runs VALUES (100000018, 100010, 1002, 1, 'api', 1798589781746, NULL, 1798589781746, 100000018, 100000017, 'skipped', 'discarded by http://127.0.0.1:35015/: an earlier run of the job was still running or queued on this executor, and the job discards later ones', NULL, 1798589781764, '{"run":{"started_by":"token recorder"},"attempt":{"number":1,"state":"skipped","message":"discarded by http://127.0.0.1:35015/: an earlier run of the job was still running or queued on this executor, and the job discards later ones","delivery":{"executor":"http://127.0.0.1:35015/","sent_at":1798589781746,"journal":"182f0b15c81843b79c5dc9f76ec0fb7a","placement":{"rivals":1}},"finished_at":1798589781764}}');
INSERT INTO public.runs VALUES (100000017, 100010, 1002, 1, 'api', 1798589781394, NULL, 1798589781394, 100000017, NULL, 'killed', 'killed by token recorder', NULL, 1798589781966, '{"run":{"started_by":"token recorder","kill":"killed by token recorder"},"attempt":{"number":1,"state":"killed","message":"killed by token recorder","delivery":{"executor":"http://127.0.0.1:35015/","sent_at":1798589781394,"journal":"182f0b15c81843b79c5dc9f76ec0fb7a","placement":{"rivals":1}},"started_at":1798589781407,"finished_at":1798589781966,"stop":{"reason":"killed by token recorder","delivered":true}}}');
INSERT INTO public.runs VALUES (100000037, 100017, 1002, 1, 'parent', 1798589783807, NULL, 1798589783845, 100000036, 100000035, 'skipped', 'it also waits for billing/refunds, which is not in this flow', NULL, 1798589783845, '{"run":{"parent_id":100000036}}');
INSERT INTO public.runs VALUES (100000019, 100011, 1003, 1, 'api', 1798589781928, NULL, 1798589781928, 100000019, NULL, 'failed', 'http://127.0.0.1:40989/ refused it: this executor has no handler named "unknown"; it has none', NULL, 1798589781940, '{"run":{"started_by":"token recorder"},"attempt":{"number":1,"state":"failed","message":"http://127.0.0.1:40989/ refused it: this executor has no handler named \"unknown\"; it has none","delivery":{"executor":"http://127.0.0.1:40989/","sent_at":1798589781928,"journal":"7392b245bc615cc24f95747f26f1efd7","token_number":1,"placement":{"passed_over":[["resting",1]]}},"finished_at":1798589781940,"refused":true}}');
INSERT INTO public.runs VALUES (100000023, 100015, 1002, 1, 'parent', 1798589782647, NULL, 1798589782708, 100000022, NULL, 'succeeded', NULL, NULL, 1798589782743, '{"run":{"parent_id":100000022},"attempt":{"number":1,"state":"succeeded","message":"code 0","delivery":{"executor":"http://127.0.0.1:35015/","sent_at":1798589782708,"journal":"182f0b15c81843b79c5dc9f76ec0fb7a","placement":{"rivals":1}},"started_at":1798589782724,"finished_at":1798589782743}}');
INSERT INTO public.runs VALUES (100000029, 100017, 1002, 1, 'parent', 1798589782976, NULL, 1798589783150, 100000026, 100000025, 'skipped', 'its parent billing/refunds failed (run 100000028)', NULL, 1798589783150, '{"run":{"parent_id":100000028}}');
INSERT INTO public.runs VALUES (100000073, 100029, 1002, 1, 'schedule', 1798589806000, 100029, 1798589806003, 100000073, 100000072, 'succeeded', NULL, NULL, 1798589806026, '{"run":{"params":"2026-12-30T08:16:42+08:00","spread":4000},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:37327/","sent_at":1798589806003,"journal":"5aa63839811d53da298491c846500ea1","placement":{"rivals":1}},"started_at":1798589806019,"finished_at":1798589806026}}');
INSERT INTO public.runs VALUES (100000074, 100032, 1002, 2, 'schedule', 1798589806000, 100032, 1798589806003, 100000074, 100000048, 'succeeded', NULL, NULL, 1798589806025, '{"run":{"params":"2026-12-30T08:16:36+08:00","spread":10000},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:35015/","sent_at":1798589806003,"journal":"182f0b15c81843b79c5dc9f76ec0fb7a","placement":{"rivals":1}},"started_at":1798589806019,"finished_at":1798589806025}}');
INSERT INTO public.runs VALUES (100000097, 100050, 1002, 1, 'schedule', 1798589821000, 100050, 1798589821005, 100000097, NULL, 'running', NULL, 1798589836081, NULL, '{"attempt":{"number":1,"state":"running","delivery":{"executor":"http://127.0.0.1:37327/","sent_at":1798589821005,"journal":"5aa63839811d53da298491c846500ea1","placement":{"rivals":1}},"started_at":1798589821015,"pending":{"wake_at":1798589836081,"probed_at":1798589831081}}}');
INSERT INTO public.runs VALUES (100000021, 100013, 1002, 1, 'api', 1798589782275, NULL, 1798589782275, 100000021, NULL, 'failed', 'exit code 3: cannot close', NULL, 1798589782290, '{"run":{"started_by":"token recorder"},"attempt":{"number":1,"state":"failed","message":"exit code 3: cannot close","delivery":{"executor":"http://127.0.0.1:35015/","sent_at":1798589782275,"journal":"182f0b15c81843b79c5dc9f76ec0fb7a","placement":{"rivals":1}},"started_at":1798589782285,"finished_at":1798589782290}}');
INSERT INTO public.runs VALUES (100000022, 100014, 1002, 1, 'api', 1798589782647, NULL, 1798589782647, 100000022, NULL, 'succeeded', NULL, NULL, 1798589782671, '{"run":{"started_by":"token recorder"},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:37327/","sent_at":1798589782647,"journal":"5aa63839811d53da298491c846500ea1","placement":{"rivals":1}},"started_at":1798589782660,"finished_at":1798589782671}}');
INSERT INTO public.runs VALUES (100000026, 100014, 1002, 1, 'api', 1798589782976, NULL, 1798589782976, 100000026, 100000022, 'succeeded', NULL, NULL, 1798589782999, '{"run":{"started_by":"token recorder"},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:35015/","sent_at":1798589782976,"journal":"182f0b15c81843b79c5dc9f76ec0fb7a","placement":{"rivals":1}},"started_at":1798589782992,"finished_at":1798589782999}}');
INSERT INTO public.runs VALUES (100000027, 100015, 1002, 1, 'parent', 1798589782976, NULL, 1798589783048, 100000026, 100000023, 'succeeded', NULL, NULL, 1798589783077, '{"run":{"parent_id":100000026},"attempt":{"number":1,"state":"succeeded","message":"code 0","delivery":{"executor":"http://127.0.0.1:37327/","sent_at":1798589783048,"journal":"5aa63839811d53da298491c846500ea1","placement":{"rivals":1}},"started_at":1798589783069,"finished_at":1798589783077}}');
INSERT INTO public.runs VALUES (100000028, 100016, 1002, 2, 'parent', 1798589782976, NULL, 1798589783048, 100000026, 100000024, 'failed', 'exit code 1', NULL, 1798589783082, '{"run":{"parent_id":100000026},"attempt":{"number":1,"state":"failed","message":"exit code 1","delivery":{"executor":"http://127.0.0.1:35015/","sent_at":1798589783048,"journal":"182f0b15c81843b79c5dc9f76ec0fb7a","placement":{"rivals":1}},"started_at":1798589783069,"finished_at":1798589783082}}');
INSERT INTO public.runs VALUES (100000098, 100049, 1002, 1, 'schedule', 1798589824000, 100049, 1798589824005, 100000098, NULL, 'running', NULL, 1798589839089, NULL, '{"run":{"spread":1000},"attempt":{"number":1,"state":"running","delivery":{"executor":"http://127.0.0.1:35015/","sent_at":1798589824005,"journal":"182f0b15c81843b79c5dc9f76ec0fb7a","placement":{"rivals":1}},"started_at":1798589824030,"pending":{"wake_at":1798589839089,"probed_at":1798589834089}}}');
INSERT INTO public.runs VALUES (100000032, 100016, 1002, 2, 'parent', 1798589783258, NULL, 1798589783310, 100000030, 100000028, 'failed', 'exit code 1', NULL, 1798589783323, '{"run":{"parent_id":100000030},"attempt":{"number":1,"state":"failed","message":"exit code 1","delivery":{"executor":"http://127.0.0.1:37327/","sent_at":1798589783310,"journal":"5aa63839811d53da298491c846500ea1","placement":{"rivals":1}},"started_at":1798589783318,"finished_at":1798589783323}}');
INSERT INTO public.runs VALUES (100000031, 100015, 1002, 1, 'parent', 1798589783258, NULL, 1798589783310, 100000030, 100000027, 'succeeded', NULL, NULL, 1798589783329, '{"run":{"parent_id":100000030},"attempt":{"number":1,"state":"succeeded","message":"code 0","delivery":{"executor":"http://127.0.0.1:35015/","sent_at":1798589783310,"journal":"182f0b15c81843b79c5dc9f76ec0fb7a","placement":{"rivals":1}},"started_at":1798589783320,"finished_at":1798589783329}}');
INSERT INTO public.runs VALUES (100000033, 100017, 1002, 1, 'parent', 1798589783258, NULL, 1798589783410, 100000030, 100000029, 'skipped', 'its parent billing/refunds failed (run 100000032)', NULL, 1798589783410, '{"run":{"parent_id":100000032}}');
INSERT INTO public.runs VALUES (100000036, 100015, 1002, 1, 'api', 1798589783807, NULL, 1798589783807, 100000036, 100000031, 'succeeded', NULL, NULL, 1798589783825, '{"run":{"started_by":"token recorder"},"attempt":{"number":1,"state":"succeeded","message":"code 0","delivery":{"executor":"http://127.0.0.1:37327/","sent_at":1798589783807,"journal":"5aa63839811d53da298491c846500ea1","placement":{"rivals":1}},"started_at":1798589783820,"finished_at":1798589783825}}');
INSERT INTO public.runs VALUES (100000049, 100034, 1002, 1, 'schedule', 1798589796000, 100034, 1798589796007, 100000049, NULL, 'succeeded', NULL, NULL, 1798589796055, '{"run":{"params":"2026-12-30T08:16:36+08:00"},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:37327/","sent_at":1798589796007,"journal":"5aa63839811d53da298491c846500ea1","placement":{"rivals":1}},"started_at":1798589796037,"finished_at":1798589796055}}');
INSERT INTO public.runs VALUES (100000024, 100016, 1002, 1, 'parent', 1798589782647, NULL, 1798589782708, 100000022, NULL, 'succeeded', NULL, NULL, 1798589782738, '{"run":{"parent_id":100000022},"attempt":{"number":1,"state":"succeeded","message":"code 0","delivery":{"executor":"http://127.0.0.1:37327/","sent_at":1798589782708,"journal":"5aa63839811d53da298491c846500ea1","placement":{"rivals":1}},"started_at":1798589782729,"finished_at":1798589782738}}');
INSERT INTO public.runs VALUES (100000099, 100049, 1002, 1, 'api', 1798589824136, NULL, 1798589824136, 100000099, 100000098, 'queued', NULL, 1798589839193, NULL, '{"run":{"started_by":"token recorder"},"attempt":{"number":1,"state":"queued","delivery":{"executor":"http://127.0.0.1:35015/","sent_at":1798589824136,"journal":"182f0b15c81843b79c5dc9f76ec0fb7a","placement":{"rivals":1}},"pending":{"wake_at":1798589839193,"probed_at":1798589834193}}}');
INSERT INTO public.runs VALUES (100000025, 100017, 1002, 1, 'parent', 1798589782647, NULL, 1798589782780, 100000022, NULL, 'succeeded', NULL, NULL, 1798589782808, '{"run":{"parent_id":100000024,"params":"{\"billing/refunds\":\"code 0\",\"billing/sales\":\"code 0\"}"},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:35015/","sent_at":1798589782780,"journal":"182f0b15c81843b79c5dc9f76ec0fb7a","placement":{"rivals":1}},"started_at":1798589782794,"finished_at":1798589782808}}');
INSERT INTO public.runs VALUES (100000030, 100014, 1002, 1, 'api', 1798589783258, NULL, 1798589783258, 100000030, 100000026, 'succeeded', NULL, NULL, 1798589783283, '{"run":{"started_by":"token recorder"},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:37327/","sent_at":1798589783258,"journal":"5aa63839811d53da298491c846500ea1","placement":{"rivals":1}},"started_at":1798589783275,"finished_at":1798589783283}}');
INSERT INTO public.runs VALUES (100000034, 100016, 1002, 3, 'resume', 1798589783258, NULL, 1798589783619, 100000030, 100000032, 'succeeded', NULL, NULL, 1798589783663, '{"run":{"parent_id":100000030,"started_by":"token recorder"},"attempt":{"number":1,"state":"succeeded","message":"code 0","delivery":{"executor":"http://127.0.0.1:35015/","sent_at":1798589783619,"journal":"182f0b15c81843b79c5dc9f76ec0fb7a","placement":{"rivals":1}},"started_at":1798589783651,"finished_at":1798589783663}}');
INSERT INTO public.runs VALUES (100000035, 100017, 1002, 1, 'parent', 1798589783258, NULL, 1798589783714, 100000030, 100000033, 'succeeded', NULL, NULL, 1798589783745, '{"run":{"parent_id":100000034,"params":"{\"billing/refunds\":\"code 0\",\"billing/sales\":\"code 0\"}"},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:37327/","sent_at":1798589783714,"journal":"5aa63839811d53da298491c846500ea1","placement":{"rivals":1}},"started_at":1798589783732,"finished_at":1798589783745}}');
INSERT INTO public.runs VALUES (100000093, 100051, 1002, 1, 'api', 1798589820224, NULL, 1798589820224, 100000093, NULL, 'running', NULL, 1798589835278, NULL, '{"run":{"started_by":"token recorder"},"attempt":{"number":1,"state":"running","delivery":{"executor":"http://127.0.0.1:35015/","sent_at":1798589820224,"journal":"182f0b15c81843b79c5dc9f76ec0fb7a","placement":{"rivals":1}},"started_at":1798589820237,"pending":{"wake_at":1798589835278,"probed_at":1798589830278}}}');
INSERT INTO public.runs VALUES (100000040, 100019, 1002, 1, 'api', 1798589784169, NULL, 1798589784169, 100000040, NULL, 'succeeded', NULL, NULL, 1798589784187, '{"run":{"started_by":"token recorder"},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:37327/","sent_at":1798589784169,"journal":"5aa63839811d53da298491c846500ea1","placement":{"rivals":1}},"started_at":1798589784181,"finished_at":1798589784187}}');
INSERT INTO public.runs VALUES (100000051, 100037, 1002, 1, 'calendar', 1798589796000, 100037, 1798589796007, 100000051, NULL, 'skipped', '2026-12-30T08:16:36+08:00 is on a day off in calendar today-off (a holiday), and moved to 2026-12-31', NULL, 1798589796007, '{"run":{"missed":{"count":1,"last_due_at":1798589796000},"closure":"day_off"}}');
INSERT INTO public.runs VALUES (100000048, 100032, 1002, 1, 'schedule', 1798589796000, 100032, 1798589796007, 100000048, NULL, 'succeeded', NULL, NULL, 1798589796051, '{"run":{"params":"2026-12-30T08:16:36+08:00"},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:37327/","sent_at":1798589796007,"journal":"5aa63839811d53da298491c846500ea1","placement":{"rivals":1}},"started_at":1798589796040,"finished_at":1798589796051}}');
INSERT INTO public.runs VALUES (100000043, 100021, 1002, 1, 'schedule', 1798589796000, 100021, 1798589796007, 100000043, NULL, 'failed', 'exit code 3: cannot close 2026-12-30', NULL, 1798589796062, '{"run":{"params":"2026-12-30"},"attempt":{"number":1,"state":"failed","message":"exit code 3: cannot close 2026-12-30","delivery":{"executor":"http://127.0.0.1:35015/","sent_at":1798589796007,"journal":"182f0b15c81843b79c5dc9f76ec0fb7a","placement":{"rivals":1}},"started_at":1798589796042,"finished_at":1798589796062}}');
INSERT INTO public.runs VALUES (100000042, 100020, 1002, 1, 'schedule', 1798589796000, 100020, 1798589796007, 100000042, NULL, 'succeeded', NULL, NULL, 1798589796055, '{"run":{"params":"2026-12-30T08:16:36+08:00"},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:37327/","sent_at":1798589796007,"journal":"5aa63839811d53da298491c846500ea1","placement":{"rivals":1}},"started_at":1798589796040,"finished_at":1798589796055}}');
INSERT INTO public.runs VALUES (100000044, 100022, 1002, 1, 'schedule', 1798589796000, 100022, 1798589796007, 100000044, NULL, 'succeeded', NULL, NULL, 1798589796055, '{"run":{"params":"2026-12-30T00:16:36+00:00"},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:37327/","sent_at":1798589796007,"journal":"5aa63839811d53da298491c846500ea1","placement":{"rivals":1}},"started_at":1798589796039,"finished_at":1798589796055}}');
INSERT INTO public.runs VALUES (100000046, 100024, 1002, 1, 'schedule', 1798589796000, 100024, 1798589796007, 100000046, NULL, 'succeeded', NULL, NULL, 1798589796056, '{"run":{"params":"2026-12-30T00:16:36+00:00"},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:37327/","sent_at":1798589796007,"journal":"5aa63839811d53da298491c846500ea1","placement":{"rivals":1}},"started_at":1798589796038,"finished_at":1798589796056}}');
INSERT INTO public.runs VALUES (100000045, 100023, 1002, 1, 'schedule', 1798589796000, 100023, 1798589796007, 100000045, NULL, 'succeeded', NULL, NULL, 1798589796074, '{"run":{"params":"2026-12-30T00:16:36+00:00"},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:35015/","sent_at":1798589796007,"journal":"182f0b15c81843b79c5dc9f76ec0fb7a","placement":{"rivals":1}},"started_at":1798589796042,"finished_at":1798589796074}}');
INSERT INTO public.runs VALUES (100000047, 100025, 1002, 1, 'schedule', 1798589796000, 100025, 1798589796007, 100000047, NULL, 'succeeded', NULL, NULL, 1798589796074, '{"run":{"params":"2026-12-30T00:16:36+00:00"},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:35015/","sent_at":1798589796007,"journal":"182f0b15c81843b79c5dc9f76ec0fb7a","placement":{"rivals":1}},"started_at":1798589796043,"finished_at":1798589796074}}');
INSERT INTO public.runs VALUES (100000050, 100035, 1002, 1, 'schedule', 1798589796000, 100035, 1798589796007, 100000050, NULL, 'succeeded', NULL, NULL, 1798589796063, '{"run":{"params":"2026-12-30T08:16:36+08:00"},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:35015/","sent_at":1798589796007,"journal":"182f0b15c81843b79c5dc9f76ec0fb7a","placement":{"rivals":1}},"started_at":1798589796042,"finished_at":1798589796063}}');
INSERT INTO public.runs VALUES (100000066, 100029, 1002, 1, 'schedule', 1798589800000, 100029, 1798589800014, 100000066, NULL, 'succeeded', NULL, NULL, 1798589800142, '{"run":{"params":"2026-12-30T08:16:36+08:00","spread":4000},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:35015/","sent_at":1798589800014,"journal":"182f0b15c81843b79c5dc9f76ec0fb7a","placement":{"rivals":1}},"started_at":1798589800109,"finished_at":1798589800142}}');
INSERT INTO public.runs VALUES (100000052, 100038, 1002, 1, 'calendar', 1798589796000, 100038, 1798589796007, 100000052, NULL, 'skipped', '5 due times from 2026-12-30T08:16:36+08:00 to 2026-12-30T08:16:40+08:00 are on days off in calendar today-off (a holiday)', NULL, 1798589796007, '{"run":{"missed":{"count":5,"last_due_at":1798589800000},"closure":"day_off"}}');
INSERT INTO public.runs VALUES (100000100, 100054, 1002, 1, 'api', 1798589824796, NULL, 1798589824796, 100000100, NULL, 'succeeded', NULL, NULL, 1798589824831, '{"run":{"started_by":"token recorder"},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:37327/","sent_at":1798589824796,"journal":"5aa63839811d53da298491c846500ea1","placement":{"rivals":1}},"started_at":1798589824817,"finished_at":1798589824831}}');
INSERT INTO public.runs VALUES (100000053, 100039, 1002, 1, 'calendar', 1798589796000, 100039, 1798589796007, 100000053, NULL, 'skipped', '5 due times from 2026-12-30T08:16:36+08:00 to 2026-12-30T08:16:40+08:00 are in a blackout of calendar blackout (Migration)', NULL, 1798589796007, '{"run":{"missed":{"count":5,"last_due_at":1798589800000},"closure":"blackout"}}');
INSERT INTO public.runs VALUES (100000101, 100055, 1002, 1, 'api', 1798589824978, NULL, 1798589824978, 100000101, NULL, 'failed', 'exit code 3: cannot close', NULL, 1798589825002, '{"run":{"started_by":"token recorder"},"attempt":{"number":1,"state":"failed","message":"exit code 3: cannot close","delivery":{"executor":"http://127.0.0.1:35015/","sent_at":1798589824978,"journal":"182f0b15c81843b79c5dc9f76ec0fb7a","placement":{"rivals":1}},"started_at":1798589824993,"finished_at":1798589825002}}');
INSERT INTO public.runs VALUES (100000063, 100024, 1002, 1, 'schedule', 1798589799000, 100024, 1798589799004, 100000063, 100000046, 'succeeded', NULL, NULL, 1798589799025, '{"run":{"params":"2026-12-30T00:16:39+00:00"},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:35015/","sent_at":1798589799004,"journal":"182f0b15c81843b79c5dc9f76ec0fb7a","placement":{"rivals":1}},"started_at":1798589799017,"finished_at":1798589799025}}');
INSERT INTO public.runs VALUES (100000064, 100036, 1002, 1, 'schedule', 1798589799000, 100036, 1798589799004, 100000064, NULL, 'succeeded', NULL, NULL, 1798589799024, '{"run":{"params":"2026-12-30T08:16:36+08:00","spread":3000},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:37327/","sent_at":1798589799004,"journal":"5aa63839811d53da298491c846500ea1","placement":{"rivals":1}},"started_at":1798589799016,"finished_at":1798589799024}}');
INSERT INTO public.runs VALUES (100000092, 100047, 1002, 1, 'backfill', 1798352219000, NULL, 1798589820055, 100000092, 100000091, 'running', NULL, 1798589835137, NULL, '{"run":{"started_by":"token recorder","params":"2026-12-27","backfill_id":4},"attempt":{"number":1,"state":"running","delivery":{"executor":"http://127.0.0.1:37327/","sent_at":1798589820055,"journal":"5aa63839811d53da298491c846500ea1","placement":{"rivals":1}},"started_at":1798589820078,"pending":{"wake_at":1798589835137,"probed_at":1798589830137}}}');
INSERT INTO public.runs VALUES (100000059, 100030, 1002, 1, 'schedule', 1798589798000, 100030, 1798589798003, 100000059, NULL, 'succeeded', NULL, NULL, 1798589798042, '{"run":{"params":"2026-12-30T00:16:36+00:00","spread":2000},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:37327/","sent_at":1798589798003,"journal":"5aa63839811d53da298491c846500ea1","placement":{"rivals":1}},"started_at":1798589798033,"finished_at":1798589798042}}');
INSERT INTO public.runs VALUES (100000057, 100022, 1002, 1, 'schedule', 1798589798000, 100022, 1798589798003, 100000057, 100000044, 'succeeded', NULL, NULL, 1798589798059, '{"run":{"params":"2026-12-30T00:16:38+00:00"},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:35015/","sent_at":1798589798003,"journal":"182f0b15c81843b79c5dc9f76ec0fb7a","placement":{"rivals":1}},"started_at":1798589798036,"finished_at":1798589798059}}');
INSERT INTO public.runs VALUES (100000058, 100028, 1002, 1, 'schedule', 1798589798000, 100028, 1798589798003, 100000058, NULL, 'succeeded', NULL, NULL, 1798589798052, '{"run":{"params":"2026-12-30T08:16:36+08:00","spread":2000},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:37327/","sent_at":1798589798003,"journal":"5aa63839811d53da298491c846500ea1","placement":{"rivals":1}},"started_at":1798589798033,"finished_at":1798589798052}}');
INSERT INTO public.runs VALUES (100000062, 100027, 1002, 1, 'parent', 1798589798000, NULL, 1798589798139, 100000058, NULL, 'succeeded', NULL, NULL, 1798589798158, '{"run":{"parent_id":100000058,"params":"2026-12-30T08:16:36+08:00","spread":2000},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:35015/","sent_at":1798589798139,"journal":"182f0b15c81843b79c5dc9f76ec0fb7a","placement":{"rivals":1}},"started_at":1798589798152,"finished_at":1798589798158}}');
INSERT INTO public.runs VALUES (100000069, 100024, 1002, 1, 'schedule', 1798589802000, 100024, 1798589802007, 100000069, 100000063, 'succeeded', NULL, NULL, 1798589802229, '{"run":{"params":"2026-12-30T00:16:42+00:00"},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:37327/","sent_at":1798589802007,"journal":"5aa63839811d53da298491c846500ea1","placement":{"rivals":1}},"started_at":1798589802213,"finished_at":1798589802229}}');
INSERT INTO public.runs VALUES (100000070, 100029, 1002, 1, 'schedule', 1798589802000, 100029, 1798589802007, 100000070, 100000066, 'succeeded', NULL, NULL, 1798589802229, '{"run":{"params":"2026-12-30T08:16:38+08:00","spread":4000},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:37327/","sent_at":1798589802007,"journal":"5aa63839811d53da298491c846500ea1","placement":{"rivals":1}},"started_at":1798589802210,"finished_at":1798589802229}}');
INSERT INTO public.runs VALUES (100000071, 100030, 1002, 1, 'schedule', 1798589802000, 100030, 1798589802007, 100000071, 100000067, 'succeeded', NULL, NULL, 1798589802231, '{"run":{"params":"2026-12-30T00:16:40+00:00","spread":2000},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:37327/","sent_at":1798589802007,"journal":"5aa63839811d53da298491c846500ea1","placement":{"rivals":1}},"started_at":1798589802213,"finished_at":1798589802231}}');
INSERT INTO public.runs VALUES (100000060, 100040, 1002, 1, 'schedule', 1798589798000, 100040, 1798589798003, 100000060, NULL, 'succeeded', NULL, NULL, 1798589798052, '{"run":{"params":"2026-12-30T08:16:38+08:00"},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:37327/","sent_at":1798589798003,"journal":"5aa63839811d53da298491c846500ea1","placement":{"rivals":1}},"started_at":1798589798033,"finished_at":1798589798052}}');
INSERT INTO public.runs VALUES (100000072, 100029, 1002, 1, 'schedule', 1798589804000, 100029, 1798589804005, 100000072, 100000070, 'succeeded', NULL, NULL, 1798589804037, '{"run":{"params":"2026-12-30T08:16:40+08:00","spread":4000},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:35015/","sent_at":1798589804005,"journal":"182f0b15c81843b79c5dc9f76ec0fb7a","placement":{"rivals":1}},"started_at":1798589804031,"finished_at":1798589804037}}');
INSERT INTO public.runs VALUES (100000068, 100041, 1002, 1, 'schedule', 1798589800000, 100041, 1798589800014, 100000068, NULL, 'succeeded', NULL, NULL, 1798589800134, '{"run":{"params":"2026-12-30T00:16:40+00:00"},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:35015/","sent_at":1798589800014,"journal":"182f0b15c81843b79c5dc9f76ec0fb7a","placement":{"rivals":1}},"started_at":1798589800109,"finished_at":1798589800134}}');
INSERT INTO public.runs VALUES (100000102, 100056, 1002, 1, 'api', 1798589825154, NULL, 1798589825154, 100000102, NULL, 'succeeded', NULL, NULL, 1798589825192, '{"run":{"started_by":"token recorder"},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:37327/","sent_at":1798589825154,"journal":"5aa63839811d53da298491c846500ea1","placement":{"rivals":1}},"started_at":1798589825172,"finished_at":1798589825192}}');
INSERT INTO public.runs VALUES (100000065, 100022, 1002, 1, 'schedule', 1798589800000, 100022, 1798589800014, 100000065, 100000057, 'succeeded', NULL, NULL, 1798589800105, '{"run":{"params":"2026-12-30T00:16:40+00:00"},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:37327/","sent_at":1798589800014,"journal":"5aa63839811d53da298491c846500ea1","placement":{"rivals":1}},"started_at":1798589800086,"finished_at":1798589800105}}');
INSERT INTO public.runs VALUES (100000067, 100030, 1002, 1, 'schedule', 1798589800000, 100030, 1798589800014, 100000067, 100000059, 'succeeded', NULL, NULL, 1798589800102, '{"run":{"params":"2026-12-30T00:16:38+00:00","spread":2000},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:35015/","sent_at":1798589800014,"journal":"182f0b15c81843b79c5dc9f76ec0fb7a","placement":{"rivals":1}},"started_at":1798589800078,"finished_at":1798589800102}}');
INSERT INTO public.runs VALUES (100000075, 100042, 1002, 1, 'misfire', 1798589810000, 100042, 1798589818358, 100000075, NULL, 'skipped', '3 due times from 2026-12-30T00:16:50Z to 2026-12-30T00:16:52Z were missed while no admin could fire the job; the misfire policy is skip', NULL, 1798589818358, '{"run":{"missed":{"count":3,"last_due_at":1798589812000}}}');
INSERT INTO public.runs VALUES (100000076, 100043, 1002, 1, 'misfire', 1798589810000, 100043, 1798589818358, 100000076, NULL, 'skipped', '2 due times from 2026-12-30T00:16:50Z to 2026-12-30T00:16:51Z were missed while no admin could fire the job; fire_once runs only the latest', NULL, 1798589818358, '{"run":{"missed":{"count":2,"last_due_at":1798589811000}}}');
INSERT INTO public.runs VALUES (100000078, 100044, 1002, 1, 'misfire', 1798589810000, 100044, 1798589818358, 100000078, NULL, 'succeeded', NULL, NULL, 1798589818452, '{"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:37327/","sent_at":1798589818358,"journal":"5aa63839811d53da298491c846500ea1","placement":{"rivals":1}},"started_at":1798589818441,"finished_at":1798589818452}}');
INSERT INTO public.runs VALUES (100000077, 100043, 1002, 1, 'misfire', 1798589812000, 100043, 1798589818358, 100000077, 100000076, 'succeeded', NULL, NULL, 1798589818449, '{"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:35015/","sent_at":1798589818358,"journal":"182f0b15c81843b79c5dc9f76ec0fb7a","placement":{"rivals":1}},"started_at":1798589818445,"finished_at":1798589818449}}');
INSERT INTO public.runs VALUES (100000079, 100044, 1002, 1, 'misfire', 1798589811000, 100044, 1798589818358, 100000079, 100000078, 'succeeded', NULL, NULL, 1798589818448, '{"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:35015/","sent_at":1798589818358,"journal":"182f0b15c81843b79c5dc9f76ec0fb7a","placement":{"rivals":1}},"started_at":1798589818440,"finished_at":1798589818448}}');
INSERT INTO public.runs VALUES (100000080, 100044, 1002, 1, 'misfire', 1798589812000, 100044, 1798589818358, 100000080, 100000079, 'succeeded', NULL, NULL, 1798589818481, '{"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:37327/","sent_at":1798589818358,"journal":"5aa63839811d53da298491c846500ea1","placement":{"rivals":1}},"started_at":1798589818455,"finished_at":1798589818481}}');
INSERT INTO public.runs VALUES (100000081, 100028, 1002, 1, 'backfill', 1798244198000, NULL, 1798589818722, 100000081, 100000058, 'succeeded', NULL, NULL, 1798589818752, '{"run":{"started_by":"token recorder","params":"2026-12-26T08:16:36+08:00","backfill_id":1,"spread":2000},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:35015/","sent_at":1798589818722,"journal":"182f0b15c81843b79c5dc9f76ec0fb7a","placement":{"rivals":1}},"started_at":1798589818748,"finished_at":1798589818752}}');
INSERT INTO public.runs VALUES (100000082, 100027, 1002, 1, 'parent', 1798244198000, NULL, 1798589818787, 100000081, 100000062, 'succeeded', NULL, NULL, 1798589818807, '{"run":{"parent_id":100000081,"params":"2026-12-26T08:16:36+08:00","spread":2000},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:37327/","sent_at":1798589818787,"journal":"5aa63839811d53da298491c846500ea1","placement":{"rivals":1}},"started_at":1798589818802,"finished_at":1798589818807}}');
INSERT INTO public.runs VALUES (100000083, 100028, 1002, 1, 'backfill', 1798330598000, NULL, 1798589818862, 100000083, 100000081, 'succeeded', NULL, NULL, 1798589818888, '{"run":{"started_by":"token recorder","params":"2026-12-27T08:16:36+08:00","backfill_id":1,"spread":2000},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:37327/","sent_at":1798589818862,"journal":"5aa63839811d53da298491c846500ea1","placement":{"rivals":1}},"started_at":1798589818880,"finished_at":1798589818888}}');
INSERT INTO public.runs VALUES (100000084, 100027, 1002, 1, 'parent', 1798330598000, NULL, 1798589818933, 100000083, 100000082, 'succeeded', NULL, NULL, 1798589818958, '{"run":{"parent_id":100000083,"params":"2026-12-27T08:16:36+08:00","spread":2000},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:35015/","sent_at":1798589818933,"journal":"182f0b15c81843b79c5dc9f76ec0fb7a","placement":{"rivals":1}},"started_at":1798589818949,"finished_at":1798589818958}}');
INSERT INTO public.runs VALUES (100000085, 100028, 1002, 1, 'backfill', 1798416998000, NULL, 1798589819013, 100000085, 100000083, 'succeeded', NULL, NULL, 1798589819032, '{"run":{"started_by":"token recorder","params":"2026-12-28T08:16:36+08:00","backfill_id":1,"spread":2000},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:35015/","sent_at":1798589819013,"journal":"182f0b15c81843b79c5dc9f76ec0fb7a","placement":{"rivals":1}},"started_at":1798589819027,"finished_at":1798589819032}}');
INSERT INTO public.runs VALUES (100000086, 100027, 1002, 1, 'parent', 1798416998000, NULL, 1798589819070, 100000085, 100000084, 'succeeded', NULL, NULL, 1798589819097, '{"run":{"parent_id":100000085,"params":"2026-12-28T08:16:36+08:00","spread":2000},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:37327/","sent_at":1798589819070,"journal":"5aa63839811d53da298491c846500ea1","placement":{"rivals":1}},"started_at":1798589819093,"finished_at":1798589819097}}');
INSERT INTO public.runs VALUES (100000090, 100046, 1002, 1, 'backfill', 1798265819000, NULL, 1798589819672, 100000090, NULL, 'killed', 'killed by token recorder, with all the job''s runs', NULL, 1798589819873, '{"run":{"started_by":"token recorder","backfill_id":3,"kill":"killed by token recorder, with all the job''s runs"},"attempt":{"number":1,"state":"killed","message":"killed by token recorder, with all the job''s runs","delivery":{"executor":"http://127.0.0.1:37327/","sent_at":1798589819672,"journal":"5aa63839811d53da298491c846500ea1","placement":{"rivals":1}},"started_at":1798589819688,"finished_at":1798589819873,"stop":{"reason":"killed by token recorder, with all the job''s runs","delivered":true}}}');
INSERT INTO public.runs VALUES (100000091, 100047, 1002, 1, 'backfill', 1798265819000, NULL, 1798589820003, 100000091, NULL, 'succeeded', NULL, NULL, 1798589820021, '{"run":{"started_by":"token recorder","params":"2026-12-26","backfill_id":4},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:35015/","sent_at":1798589820003,"journal":"182f0b15c81843b79c5dc9f76ec0fb7a","placement":{"rivals":1}},"started_at":1798589820014,"finished_at":1798589820021}}');
INSERT INTO public.runs VALUES (100000094, 100051, 1002, 1, 'api', 1798589820567, NULL, 1798589820567, 100000094, 100000093, 'waiting', 'waiting for a slot: the job''s max_concurrent is 1', 1798589865567, NULL, '{"run":{"started_by":"token recorder"},"attempt":{"number":1,"state":"waiting","message":"waiting for a slot: the job''s max_concurrent is 1","pending":{"wake_at":1798589865567,"gated":true}}}');
INSERT INTO public.runs VALUES (100000095, 100052, 1002, 1, 'api', 1798589820609, NULL, 1798589820609, 100000095, NULL, 'waiting', 'attempt 2 of 2 is due at 2026-12-30T00:27:00Z, after: exit code 3: cannot close', 1798590420637, NULL, '{"run":{"started_by":"token recorder"},"attempt":{"number":1,"state":"failed","message":"exit code 3: cannot close","delivery":{"executor":"http://127.0.0.1:37327/","sent_at":1798589820609,"journal":"5aa63839811d53da298491c846500ea1","placement":{"rivals":1}},"started_at":1798589820621,"finished_at":1798589820628},"more":true}');
INSERT INTO public.sessions VALUES ('56990ab9920ddaa6840e7ec7ce56816d22ff41d43f35676ba6d616b949f90daf', 1, 1799194574364);
INSERT INTO public.trigger_keys VALUES (100005, 'de5f2cbf4c10a0d146f2a671aac363e8', 'fc3ae8d1fb38bb57f5c6a176a095c848', 100000006, 1798589777337);
INSERT INTO public.unsuccessful_runs VALUES (2, 2, 1, 'failed', 1798503374000, 21958407923221166);
INSERT INTO public.unsuccessful_runs VALUES (100000004, 100003, 1004, 'failed', 1798589775336, 66348863321771779);
INSERT INTO public.unsuccessful_runs VALUES (100000005, 100004, 1004, 'lost', 1798589775910, 52611613048787341);
INSERT INTO public.unsuccessful_runs VALUES (100000009, 100006, 1002, 'failed', 1798589777631, 3855585515088803);
INSERT INTO public.unsuccessful_runs VALUES (100000010, 100006, 1002, 'failed', 1798589777752, 3855585515088803);
INSERT INTO public.unsuccessful_runs VALUES (100000013, 100008, 1002, 'failed', 1798589780219, 64673042382492111);
INSERT INTO public.unsuccessful_runs VALUES (100000016, 100009, 1002, 'timed_out', 1798589781340, 62813835115910172);
INSERT INTO public.unsuccessful_runs VALUES (100000018, 100010, 1002, 'skipped', NULL, NULL);
INSERT INTO public.unsuccessful_runs VALUES (100000019, 100011, 1003, 'failed', 1798589781940, 50825283471281111);
INSERT INTO public.unsuccessful_runs VALUES (100000017, 100010, 1002, 'killed', NULL, NULL);
INSERT INTO public.unsuccessful_runs VALUES (100000021, 100013, 1002, 'failed', 1798589782290, 21632079193458332);
INSERT INTO public.unsuccessful_runs VALUES (100000028, 100016, 1002, 'failed', 1798589783082, 66348863321771779);
INSERT INTO public.unsuccessful_runs VALUES (100000029, 100017, 1002, 'skipped', NULL, NULL);
INSERT INTO public.unsuccessful_runs VALUES (100000032, 100016, 1002, 'failed', 1798589783323, 66348863321771779);
INSERT INTO public.unsuccessful_runs VALUES (100000033, 100017, 1002, 'skipped', NULL, NULL);
INSERT INTO public.unsuccessful_runs VALUES (100000037, 100017, 1002, 'skipped', NULL, NULL);
INSERT INTO public.unsuccessful_runs VALUES (100000051, 100037, 1002, 'skipped', NULL, NULL);
INSERT INTO public.unsuccessful_runs VALUES (100000043, 100021, 1002, 'failed', 1798589796062, 40357404309429122);
INSERT INTO public.unsuccessful_runs VALUES (100000052, 100038, 1002, 'skipped', NULL, NULL);
INSERT INTO public.unsuccessful_runs VALUES (100000053, 100039, 1002, 'skipped', NULL, NULL);
INSERT INTO public.unsuccessful_runs VALUES (100000075, 100042, 1002, 'skipped', NULL, NULL);
INSERT INTO public.unsuccessful_runs VALUES (100000076, 100043, 1002, 'skipped', NULL, NULL);
INSERT INTO public.unsuccessful_runs VALUES (100000090, 100046, 1002, 'killed', NULL, NULL);
INSERT INTO public.unsuccessful_runs VALUES (100000101, 100055, 1002, 'failed', 1798589825002, 21632079193458332);
INSERT INTO public.users VALUES (2, 'li', 'li', 'sha256:$argon2id$v=19$m=19456,t=2,p=1$DQKQCb8Ur8Sq6G9ygtau6A$huMLAmftxGt0R8+cE99AjuZlY1FPeQ2k6Uc8LlRNQvU', '{"administrator":false,"grants":[{"group_id":1,"role":"editor","scripts":true}]}', NULL);
INSERT INTO public.users VALUES (1, 'admin', 'admin', '$argon2id$v=19$m=19456,t=2,p=1$USzCUqlAbCxTkZPqKaZ2Sw$qWgVtDkJfp9b9NCHZiMvrzJa6Dhdciyvv4KiOTrSRvU', '{"administrator":true,"grants":[]}', 1798589774364);
INSERT INTO public.users VALUES (3, 'Bo', 'bo', '$argon2id$v=19$m=19456,t=2,p=1$0H84BHd6g0+PeLQIj35V3g$oRtSsyPbwgS17VbfEr94I6pLpvrN+r02JO9GqjMM0A4', '{"administrator":false,"grants":[{"group_id":1002,"role":"editor","scripts":true}]}', NULL);
SELECT pg_catalog.setval('public.alarm_signals_id_seq', 19, true);
SELECT pg_catalog.setval('public.api_tokens_id_seq', 2, true);
SELECT pg_catalog.setval('public.audit_log_id_seq', 177, true);
SELECT pg_catalog.setval('public.clearings_id_seq', 6, true);
SELECT pg_catalog.setval('public.deadlines_id_seq', 4, true);
SELECT pg_catalog.setval('public.deliveries_id_seq', 12, true);
SELECT pg_catalog.setval('public.flow_steps_id_seq', 29, true);
SELECT pg_catalog.setval('public.run_ids', 100000102, true);
ALTER TABLE ONLY public._sqlx_migrations
    ADD CONSTRAINT _sqlx_migrations_pkey PRIMARY KEY (version);
ALTER TABLE ONLY public.alarm_signals
    ADD CONSTRAINT alarm_signals_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.api_tokens
    ADD CONSTRAINT api_tokens_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.api_tokens
    ADD CONSTRAINT api_tokens_secret_hash_key UNIQUE (secret_hash);
ALTER TABLE ONLY public.audit_log
    ADD CONSTRAINT audit_log_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.backfill_times
    ADD CONSTRAINT backfill_times_pkey PRIMARY KEY (backfill_id, due_at);
ALTER TABLE ONLY public.backfills
    ADD CONSTRAINT backfills_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.calendars
    ADD CONSTRAINT calendars_pkey PRIMARY KEY (name_key);
ALTER TABLE ONLY public.channels
    ADD CONSTRAINT channels_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.cleared_due_times
    ADD CONSTRAINT cleared_due_times_pkey PRIMARY KEY (due_at, job_id);
ALTER TABLE ONLY public.clearings
    ADD CONSTRAINT clearings_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.counters
    ADD CONSTRAINT counters_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.deadlines
    ADD CONSTRAINT deadlines_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.deliveries
    ADD CONSTRAINT deliveries_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.executor_groups
    ADD CONSTRAINT executor_groups_app_key_key UNIQUE (app_key);
ALTER TABLE ONLY public.executor_groups
    ADD CONSTRAINT executor_groups_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.executors
    ADD CONSTRAINT executors_pkey PRIMARY KEY (group_id, address);
ALTER TABLE ONLY public.failing_jobs
    ADD CONSTRAINT failing_jobs_pkey PRIMARY KEY (job_id);
ALTER TABLE ONLY public.flow_runs
    ADD CONSTRAINT flow_runs_pkey PRIMARY KEY (root_id, job_id, via, turn);
ALTER TABLE ONLY public.flow_steps
    ADD CONSTRAINT flow_steps_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.flows
    ADD CONSTRAINT flows_pkey PRIMARY KEY (root_id);
ALTER TABLE ONLY public.import_memos
    ADD CONSTRAINT import_memos_pkey PRIMARY KEY (kind, id);
ALTER TABLE ONLY public.incidents
    ADD CONSTRAINT incidents_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.job_cursors
    ADD CONSTRAINT job_cursors_pkey PRIMARY KEY (job_id);
ALTER TABLE ONLY public.job_links
    ADD CONSTRAINT job_links_pkey PRIMARY KEY (owner_id, parent_id, child_id);
ALTER TABLE ONLY public.job_revisions
    ADD CONSTRAINT job_revisions_pkey PRIMARY KEY (job_id, revision);
ALTER TABLE ONLY public.job_tags
    ADD CONSTRAINT job_tags_pkey PRIMARY KEY (tag_key, job_id);
ALTER TABLE ONLY public.jobs
    ADD CONSTRAINT jobs_group_id_name_key_key UNIQUE (group_id, name_key);
ALTER TABLE ONLY public.jobs
    ADD CONSTRAINT jobs_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.later_attempts
    ADD CONSTRAINT later_attempts_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.log_copies
    ADD CONSTRAINT log_copies_pkey PRIMARY KEY (attempt_id);
ALTER TABLE ONLY public.recipients
    ADD CONSTRAINT recipients_pkey PRIMARY KEY (channel_id, address);
ALTER TABLE ONLY public.run_totals
    ADD CONSTRAINT run_totals_pkey PRIMARY KEY (group_id, hour_start, stripe);
ALTER TABLE ONLY public.runs
    ADD CONSTRAINT runs_due_at_scheduled_job_id_key UNIQUE (due_at, scheduled_job_id);
ALTER TABLE ONLY public.runs
    ADD CONSTRAINT runs_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.sessions
    ADD CONSTRAINT sessions_pkey PRIMARY KEY (secret_hash);
ALTER TABLE ONLY public.trigger_keys
    ADD CONSTRAINT trigger_keys_pkey PRIMARY KEY (job_id, key_hash);
ALTER TABLE ONLY public.unsuccessful_runs
    ADD CONSTRAINT unsuccessful_runs_pkey PRIMARY KEY (run_id);
ALTER TABLE ONLY public.users
    ADD CONSTRAINT users_name_key_key UNIQUE (name_key);
ALTER TABLE ONLY public.users
    ADD CONSTRAINT users_pkey PRIMARY KEY (id);
CREATE INDEX audit_log_by_action ON public.audit_log USING btree (action, id);
CREATE INDEX audit_log_by_actor ON public.audit_log USING btree (actor_key, id);
CREATE INDEX audit_log_by_group ON public.audit_log USING btree (group_id, id);
CREATE INDEX audit_log_by_job ON public.audit_log USING btree (job_id, id);
CREATE INDEX backfills_by_end ON public.backfills USING btree (finished_at, id);
CREATE INDEX backfills_by_job ON public.backfills USING btree (job_id, id);
CREATE INDEX deadlines_by_job ON public.deadlines USING btree (job_id);
CREATE INDEX deadlines_due ON public.deadlines USING btree (check_at);
CREATE INDEX deliveries_by_channel ON public.deliveries USING btree (channel_id, id);
CREATE INDEX deliveries_by_incident ON public.deliveries USING btree (incident_id, id);
CREATE INDEX deliveries_by_state ON public.deliveries USING btree (state, channel_id, address, id);
CREATE INDEX failing_jobs_by_run ON public.failing_jobs USING btree (run_id);
CREATE INDEX failures_by_group ON public.unsuccessful_runs USING btree (group_id, failed_at, job_id, fingerprint, run_id) WHERE (failed_at IS NOT NULL);
CREATE INDEX failures_by_time ON public.unsuccessful_runs USING btree (failed_at, job_id, fingerprint, run_id) WHERE (failed_at IS NOT NULL);
CREATE INDEX incidents_by_end ON public.incidents USING btree (closed_at, id);
CREATE INDEX incidents_by_group ON public.incidents USING btree (group_id, id);
CREATE INDEX incidents_by_job ON public.incidents USING btree (job_id, id);
CREATE INDEX incidents_due ON public.incidents USING btree (wake_at) WHERE (wake_at IS NOT NULL);
CREATE INDEX job_cursors_by_due ON public.job_cursors USING btree (next_due_at) WHERE (next_due_at IS NOT NULL);
CREATE INDEX job_tags_by_job ON public.job_tags USING btree (job_id);
CREATE INDEX jobs_deleted ON public.jobs USING btree (deleted_at) WHERE (deleted_at IS NOT NULL);
CREATE INDEX later_attempts_by_run ON public.later_attempts USING btree (run_id);
CREATE INDEX log_copies_by_run ON public.log_copies USING btree (run_id);
CREATE INDEX log_copies_due ON public.log_copies USING btree (next_try_at) WHERE (next_try_at IS NOT NULL);
CREATE INDEX runs_by_cause ON public.runs USING btree (cause, id) WHERE (cause <> 'schedule'::text);
CREATE INDEX runs_by_group ON public.runs USING btree (group_id, id);
CREATE INDEX runs_live ON public.runs USING btree (wake_at, job_id) WHERE (wake_at IS NOT NULL);
CREATE INDEX trigger_keys_by_age ON public.trigger_keys USING btree (created_at);
CREATE INDEX unsuccessful_runs_by_group ON public.unsuccessful_runs USING btree (group_id, state, run_id);
CREATE INDEX unsuccessful_runs_by_job ON public.unsuccessful_runs USING btree (job_id, state, run_id);
CREATE INDEX unsuccessful_runs_by_state ON public.unsuccessful_runs USING btree (state, run_id);
