SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE SCHEMA dbos;
CREATE FUNCTION dbos.enqueue_workflow(workflow_name text, queue_name text, positional_args json[] DEFAULT ARRAY[]::json[], named_args json DEFAULT '{}'::json, class_name text DEFAULT NULL::text, config_name text DEFAULT NULL::text, workflow_id text DEFAULT NULL::text, app_version text DEFAULT NULL::text, timeout_ms bigint DEFAULT NULL::bigint, deadline_epoch_ms bigint DEFAULT NULL::bigint, deduplication_id text DEFAULT NULL::text, priority integer DEFAULT NULL::integer, queue_partition_key text DEFAULT NULL::text, authenticated_user text DEFAULT NULL::text, authenticated_roles text DEFAULT NULL::text, delay_until_epoch_ms bigint DEFAULT NULL::bigint, application_name text DEFAULT NULL::text, object_name text DEFAULT NULL::text, object_id text DEFAULT NULL::text) RETURNS text
    LANGUAGE plpgsql
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
DECLARE
    v_workflow_id TEXT;
    v_serialized_inputs TEXT;
    v_owner_xid TEXT;
    v_recovery_attempts INT4 := 0;
    v_priority INT4;
    v_status TEXT;
BEGIN
    -- Validate required parameters
    IF workflow_name IS NULL OR workflow_name = '' THEN
        RAISE EXCEPTION 'Workflow name cannot be null or empty';
    END IF;
    IF queue_name IS NULL OR queue_name = '' THEN
        RAISE EXCEPTION 'Queue name cannot be null or empty';
    END IF;
    IF named_args IS NOT NULL AND jsonb_typeof(named_args::jsonb) != 'object' THEN
        RAISE EXCEPTION 'Named args must be a JSON object';
    END IF;
    IF workflow_id IS NOT NULL AND workflow_id = '' THEN
        RAISE EXCEPTION 'Workflow ID cannot be an empty string if provided.';
    END IF;
    IF delay_until_epoch_ms IS NOT NULL AND delay_until_epoch_ms < 0 THEN
        RAISE EXCEPTION 'delay_until_epoch_ms must be >= 0';
    END IF;
    IF (object_name IS NULL) != (object_id IS NULL) THEN
        RAISE EXCEPTION 'object_name and object_id must be given together';
    END IF;
    IF object_name = '' OR object_id = '' THEN
        RAISE EXCEPTION 'object_name and object_id cannot be empty strings';
    END IF;
    IF object_name IS NOT NULL AND (class_name IS NOT NULL OR config_name IS NOT NULL) THEN
        RAISE EXCEPTION 'object_name and object_id cannot be combined with class_name or config_name';
    END IF;
    v_workflow_id := COALESCE(workflow_id, gen_random_uuid()::TEXT);
    v_owner_xid := gen_random_uuid()::TEXT;
    v_priority := COALESCE(priority, 0);
    v_serialized_inputs := json_build_object(
        'positionalArgs', positional_args,
        'namedArgs', named_args
    )::TEXT;
    v_status := CASE WHEN delay_until_epoch_ms IS NULL THEN 'ENQUEUED' ELSE 'DELAYED' END;
    INSERT INTO "dbos".workflow_status (
        workflow_uuid, status,
        name, class_name, config_name,
        queue_name, deduplication_id, priority, queue_partition_key,
        application_version,
        recovery_attempts,
        workflow_timeout_ms, workflow_deadline_epoch_ms,
        parent_workflow_id, owner_xid, serialization,
        authenticated_user, authenticated_roles,
        delay_until_epoch_ms, application_name,
        object_name, object_id
    ) VALUES (
        v_workflow_id, v_status,
        workflow_name, class_name, config_name,
        queue_name, deduplication_id, v_priority, queue_partition_key,
        app_version,
        v_recovery_attempts,
        timeout_ms, deadline_epoch_ms,
        NULL, v_owner_xid, 'portable_json',
        authenticated_user, authenticated_roles,
        delay_until_epoch_ms, application_name,
        object_name, object_id
    )
    ON CONFLICT (workflow_uuid)
    DO UPDATE SET
        updated_at = EXCLUDED.updated_at;
    INSERT INTO "dbos".workflow_input (
        workflow_uuid, inputs
    ) VALUES (
        v_workflow_id, v_serialized_inputs
    )
    ON CONFLICT (workflow_uuid) DO NOTHING;
    RETURN v_workflow_id;
EXCEPTION
    WHEN unique_violation THEN
        RAISE EXCEPTION 'DBOS queue duplicated'
            USING DETAIL = format('Workflow %s with queue %s and deduplication ID %s already exists', v_workflow_id, queue_name, deduplication_id),
                ERRCODE = 'unique_violation';
END;
$$;
CREATE FUNCTION dbos.send_message(destination_id text, message json, topic text DEFAULT NULL::text, message_id text DEFAULT NULL::text) RETURNS void
    LANGUAGE plpgsql
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
DECLARE
    v_topic TEXT := COALESCE(topic, '__null__topic__');
    v_message_id TEXT := COALESCE(message_id, gen_random_uuid()::TEXT);
BEGIN
    INSERT INTO "dbos".notifications (
        destination_uuid, topic, message, message_uuid, serialization
    ) VALUES (
        destination_id, v_topic, message, v_message_id, 'portable_json'
    )
    ON CONFLICT (message_uuid) DO NOTHING;
    UPDATE "dbos".workflow_status
    -- Status is tested in SET, not WHERE, so the planner cannot scan idx_workflow_status_suspended.
    SET delay_until_epoch_ms = CASE WHEN status = 'SUSPENDED' THEN 0 ELSE delay_until_epoch_ms END
    WHERE workflow_uuid = destination_id
        AND suspend_key = v_topic;
EXCEPTION
    WHEN foreign_key_violation THEN
        RAISE EXCEPTION 'DBOS non-existent workflow'
            USING DETAIL = format('Destination workflow %s does not exist', destination_id),
                ERRCODE = 'foreign_key_violation';
END;
$$;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE dbos.application_versions (
    version_id text NOT NULL,
    version_name text NOT NULL,
    version_timestamp bigint DEFAULT ((EXTRACT(epoch FROM now()) * 1000.0))::bigint NOT NULL,
    created_at bigint DEFAULT ((EXTRACT(epoch FROM now()) * 1000.0))::bigint NOT NULL,
    application_name text
);
CREATE TABLE dbos.dbos_migrations (
    version bigint NOT NULL
);
CREATE TABLE dbos.durable_object_state (
    application_name text NOT NULL,
    object_name text NOT NULL,
    object_id text NOT NULL,
    key text NOT NULL,
    value text NOT NULL,
    serialization text,
    updated_at bigint DEFAULT ((EXTRACT(epoch FROM clock_timestamp()) * 1000.0))::bigint NOT NULL
);
CREATE TABLE dbos.event_dispatch_kv (
    service_name text NOT NULL,
    workflow_fn_name text NOT NULL,
    key text NOT NULL,
    value text,
    update_seq numeric(38,0),
    update_time numeric(38,15)
);
CREATE TABLE dbos.external_objects (
    object_key text NOT NULL,
    store_id text NOT NULL,
    workflow_uuid text NOT NULL,
    created_at bigint NOT NULL
);
CREATE TABLE dbos.notifications (
    message_uuid text DEFAULT gen_random_uuid() NOT NULL,
    destination_uuid text NOT NULL,
    topic text,
    message text NOT NULL,
    created_at_epoch_ms bigint DEFAULT ((EXTRACT(epoch FROM now()) * 1000.0))::bigint NOT NULL,
    serialization text,
    consumed boolean DEFAULT false NOT NULL,
    consumed_by_function_id integer
);
CREATE TABLE dbos.operation_outputs (
    workflow_uuid text NOT NULL,
    function_id integer NOT NULL,
    function_name text DEFAULT ''::text NOT NULL,
    output text,
    error text,
    child_workflow_id text,
    started_at_epoch_ms bigint,
    completed_at_epoch_ms bigint,
    serialization text,
    application_name text,
    retention_timestamp bigint DEFAULT ((EXTRACT(epoch FROM now()) * 1000.0))::bigint NOT NULL
);
CREATE TABLE dbos.queues (
    queue_id text DEFAULT (gen_random_uuid())::text NOT NULL,
    name text NOT NULL,
    concurrency integer,
    worker_concurrency integer,
    rate_limit_max integer,
    rate_limit_period_sec double precision,
    priority_enabled boolean DEFAULT false NOT NULL,
    partition_queue boolean DEFAULT false NOT NULL,
    polling_interval_sec double precision DEFAULT 1.0 NOT NULL,
    created_at bigint DEFAULT ((EXTRACT(epoch FROM now()) * 1000.0))::bigint NOT NULL,
    updated_at bigint DEFAULT ((EXTRACT(epoch FROM now()) * 1000.0))::bigint NOT NULL,
    application_name text,
    partition_concurrency integer,
    partition_worker_concurrency integer,
    partition_rate_limit_max integer,
    partition_rate_limit_period_sec double precision
);
CREATE TABLE dbos.streams (
    workflow_uuid text NOT NULL,
    key text NOT NULL,
    value text NOT NULL,
    "offset" integer NOT NULL,
    function_id integer DEFAULT 0 NOT NULL,
    serialization text
);
CREATE TABLE dbos.workflow_events (
    workflow_uuid text NOT NULL,
    key text NOT NULL,
    value text NOT NULL,
    serialization text
);
CREATE TABLE dbos.workflow_events_history (
    workflow_uuid text NOT NULL,
    function_id integer NOT NULL,
    key text NOT NULL,
    value text NOT NULL,
    serialization text
);
CREATE TABLE dbos.workflow_input (
    workflow_uuid text NOT NULL,
    inputs text,
    retention_timestamp bigint DEFAULT ((EXTRACT(epoch FROM clock_timestamp()) * 1000.0))::bigint NOT NULL
);
CREATE TABLE dbos.workflow_output (
    workflow_uuid text NOT NULL,
    output text,
    error text,
    retention_timestamp bigint DEFAULT ((EXTRACT(epoch FROM now()) * 1000.0))::bigint NOT NULL
);
CREATE TABLE dbos.workflow_schedules (
    schedule_id text NOT NULL,
    schedule_name text NOT NULL,
    workflow_name text NOT NULL,
    workflow_class_name text,
    schedule text NOT NULL,
    status text DEFAULT 'ACTIVE'::text NOT NULL,
    context text NOT NULL,
    last_fired_at text,
    automatic_backfill boolean DEFAULT false NOT NULL,
    cron_timezone text,
    queue_name text,
    application_name text,
    object_name text,
    object_id text,
    queue_partition_key text
);
CREATE TABLE dbos.workflow_status (
    workflow_uuid text NOT NULL,
    status text,
    name text,
    authenticated_user text,
    assumed_role text,
    authenticated_roles text,
    request text,
    output text,
    error text,
    executor_id text,
    created_at bigint DEFAULT ((EXTRACT(epoch FROM clock_timestamp()) * 1000.0))::bigint NOT NULL,
    updated_at bigint DEFAULT ((EXTRACT(epoch FROM clock_timestamp()) * 1000.0))::bigint NOT NULL,
    application_version text,
    application_id text,
    class_name character varying(255) DEFAULT NULL::character varying,
    config_name character varying(255) DEFAULT NULL::character varying,
    recovery_attempts bigint DEFAULT 0,
    queue_name text,
    workflow_timeout_ms bigint,
    workflow_deadline_epoch_ms bigint,
    inputs text,
    started_at_epoch_ms bigint,
    deduplication_id text,
    priority integer DEFAULT 0 NOT NULL,
    queue_partition_key text,
    forked_from text,
    owner_xid text,
    parent_workflow_id text,
    serialization text,
    delay_until_epoch_ms bigint,
    was_forked_from boolean DEFAULT false NOT NULL,
    rate_limited boolean DEFAULT false NOT NULL,
    completed_at bigint,
    attributes jsonb,
    schedule_name text,
    debounce_deadline_epoch_ms bigint,
    is_debounced boolean DEFAULT false NOT NULL,
    application_name text,
    creator_xid text,
    suspend_key text,
    archive_pending boolean,
    result_waiter_ids text[],
    object_name text,
    object_id text
);
CREATE TABLE public.alembic_version (
    version_num character varying(32) NOT NULL
);
CREATE TABLE public.audio (
    sha256 text NOT NULL,
    size bigint NOT NULL,
    stored boolean NOT NULL,
    touched_at timestamp with time zone NOT NULL
);
CREATE TABLE public.batches (
    id text NOT NULL,
    study_id integer NOT NULL,
    digest text NOT NULL,
    measures json,
    created_at timestamp with time zone NOT NULL
);
CREATE TABLE public.cached_pairs (
    id text NOT NULL,
    reference text NOT NULL,
    degraded text NOT NULL,
    reference_rate integer NOT NULL,
    diagnostics json NOT NULL,
    warnings json NOT NULL
);
CREATE TABLE public.cached_scores (
    pair_id text NOT NULL,
    measure text NOT NULL,
    digest text NOT NULL,
    score json NOT NULL
);
CREATE TABLE public.evaluations (
    id text NOT NULL,
    item_id integer,
    reference text NOT NULL,
    degraded text NOT NULL,
    document json NOT NULL
);
CREATE TABLE public.item_scores (
    study_id integer NOT NULL,
    measure text NOT NULL,
    origin text NOT NULL,
    item_id integer NOT NULL,
    value double precision,
    version text,
    rest json
);
CREATE TABLE public.items (
    id integer NOT NULL,
    study_id integer NOT NULL,
    name text NOT NULL,
    condition text,
    tags json NOT NULL,
    reference text,
    degraded text,
    reference_name text,
    degraded_name text,
    options json,
    submitted_in text,
    left_behind boolean NOT NULL,
    diagnostics json,
    warnings json,
    error json
);
CREATE SEQUENCE public.items_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.items_id_seq OWNED BY public.items.id;
CREATE TABLE public.packed_scores (
    study_id integer NOT NULL,
    measure text NOT NULL,
    origin text NOT NULL,
    versions json NOT NULL,
    content bytea NOT NULL
);
CREATE TABLE public.pins (
    series text NOT NULL,
    study_id integer NOT NULL,
    held boolean NOT NULL,
    revision text NOT NULL,
    audio_digest text NOT NULL
);
CREATE TABLE public.predictors (
    name text NOT NULL,
    version integer NOT NULL,
    created_at timestamp with time zone NOT NULL,
    document json
);
CREATE TABLE public.ratings (
    study_id integer NOT NULL,
    item_id integer NOT NULL,
    scale text NOT NULL,
    panel text NOT NULL,
    mos double precision NOT NULL,
    std double precision,
    votes integer,
    ci95 double precision,
    from_votes boolean NOT NULL
);
CREATE TABLE public.series_policies (
    series text NOT NULL,
    toml text NOT NULL
);
CREATE TABLE public.standings (
    study_id integer NOT NULL,
    policy_digest text NOT NULL,
    revisions text NOT NULL,
    verdict text NOT NULL,
    is_complete boolean NOT NULL,
    judged_at timestamp with time zone NOT NULL,
    outline json NOT NULL
);
CREATE TABLE public.studies (
    id integer NOT NULL,
    name text NOT NULL,
    series text,
    commit text,
    branch text,
    created_at timestamp with time zone NOT NULL,
    revision text NOT NULL
);
CREATE SEQUENCE public.studies_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.studies_id_seq OWNED BY public.studies.id;
CREATE TABLE public.tasks (
    batch_id text NOT NULL,
    item_id integer NOT NULL,
    state text NOT NULL,
    job text
);
CREATE TABLE public.tokens (
    sha256 text NOT NULL,
    name text NOT NULL,
    role text NOT NULL,
    created_at timestamp with time zone NOT NULL,
    revoked_at timestamp with time zone
);
CREATE TABLE public.votes (
    id integer NOT NULL,
    item_id integer NOT NULL,
    scale text NOT NULL,
    panel text NOT NULL,
    listener text NOT NULL,
    value double precision NOT NULL,
    delivery integer NOT NULL
);
CREATE SEQUENCE public.votes_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.votes_id_seq OWNED BY public.votes.id;
CREATE TABLE public.workers (
    id text NOT NULL,
    provides json NOT NULL,
    processes integer NOT NULL,
    seen_at timestamp with time zone NOT NULL
);
ALTER TABLE ONLY public.items ALTER COLUMN id SET DEFAULT nextval('public.items_id_seq'::regclass);
ALTER TABLE ONLY public.studies ALTER COLUMN id SET DEFAULT nextval('public.studies_id_seq'::regclass);
ALTER TABLE ONLY public.votes ALTER COLUMN id SET DEFAULT nextval('public.votes_id_seq'::regclass);
INSERT INTO dbos.application_versions VALUES ('b2a35e1d-eb41-4dd1-8a8d-90c774966b11', '1', 1798894581048, 1798894581048, 'earbench');
INSERT INTO dbos.dbos_migrations VALUES (142);
INSERT INTO dbos.queues VALUES ('22a9d271-0527-4de3-9213-840a327c582c', 'score', NULL, 2, NULL, NULL, true, false, 0.2, 1798894581273, 1798894585343, 'earbench', NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_input VALUES ('09dfb8621d444a909de7d71a5c389781', '{"namedArgs":{},"positionalArgs":["09dfb8621d444a909de7d71a5c389781"]}', 1798894584319);
INSERT INTO dbos.workflow_input VALUES ('1ea4f43c679e4b37a1209d2d21322fcb', '{"namedArgs":{},"positionalArgs":["1ea4f43c679e4b37a1209d2d21322fcb"]}', 1798894584319);
INSERT INTO dbos.workflow_input VALUES ('128473ae72d448a38d746afd409b7bcf', '{"namedArgs":{},"positionalArgs":["128473ae72d448a38d746afd409b7bcf"]}', 1798894584320);
INSERT INTO dbos.workflow_input VALUES ('950c94e2ddec41a7ae1f5be3d718a694', '{"namedArgs":{},"positionalArgs":["950c94e2ddec41a7ae1f5be3d718a694"]}', 1798894584321);
INSERT INTO dbos.workflow_input VALUES ('a9648b2ea3e84b53b445dc5ce2f9355e', '{"namedArgs":{},"positionalArgs":["a9648b2ea3e84b53b445dc5ce2f9355e"]}', 1798894585360);
INSERT INTO dbos.workflow_status VALUES ('128473ae72d448a38d746afd409b7bcf', 'ENQUEUED', 'score_job', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1798894584320, 1798894584320, '1', NULL, NULL, NULL, 0, 'score', NULL, NULL, NULL, NULL, NULL, 3, NULL, NULL, NULL, NULL, 'portable_json', NULL, false, false, NULL, 'null', NULL, NULL, false, 'earbench', 'eec73146-77c4-4f5e-b355-77167cf926eb', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('950c94e2ddec41a7ae1f5be3d718a694', 'ENQUEUED', 'score_job', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1798894584321, 1798894584321, '1', NULL, NULL, NULL, 0, 'score', NULL, NULL, NULL, NULL, NULL, 4, NULL, NULL, NULL, NULL, 'portable_json', NULL, false, false, NULL, 'null', NULL, NULL, false, 'earbench', 'c3486fcc-24fa-4387-84c8-5ae9d7cdc62f', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('09dfb8621d444a909de7d71a5c389781', 'PENDING', 'score_job', NULL, NULL, NULL, NULL, NULL, NULL, 'd398af0fe3134aa68436bb61ef08270f', 1798894584318, 1798894584327, '1', NULL, NULL, NULL, 1, 'score', NULL, NULL, NULL, 1798894584327, NULL, 1, NULL, NULL, 'ff862e48-8cc7-471d-a00f-3e6a448172b7', NULL, 'portable_json', NULL, false, false, NULL, 'null', NULL, NULL, false, 'earbench', '72e15705-8b4d-4eab-a60b-c54b64fede53', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('1ea4f43c679e4b37a1209d2d21322fcb', 'PENDING', 'score_job', NULL, NULL, NULL, NULL, NULL, NULL, 'd398af0fe3134aa68436bb61ef08270f', 1798894584319, 1798894584327, '1', NULL, NULL, NULL, 1, 'score', NULL, NULL, NULL, 1798894584327, NULL, 2, NULL, NULL, 'ff862e48-8cc7-471d-a00f-3e6a448172b7', NULL, 'portable_json', NULL, false, false, NULL, 'null', NULL, NULL, false, 'earbench', '035b5d9f-9b1a-4ba0-b94b-8859285b529e', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('a9648b2ea3e84b53b445dc5ce2f9355e', 'ENQUEUED', 'score_job', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1798894585360, 1798894585360, '1', NULL, NULL, NULL, 0, 'score', NULL, NULL, NULL, NULL, NULL, 1, NULL, NULL, NULL, NULL, 'portable_json', NULL, false, false, NULL, 'null', NULL, NULL, false, 'earbench', 'd21d9db3-9257-4261-aa59-89e57f38fab4', NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.alembic_version VALUES ('0001');
INSERT INTO public.audio VALUES ('88358fdab9c1851bd949a002346242973473259ffbcd57cf8d5ed556dfc902f8', 18, true, '2027-01-02 12:56:23.752006+00');
INSERT INTO public.audio VALUES ('b44783149b68f7cb4e6c854ab1ec5f8e0bc7f11973bb00c7de3bc59c0c638af8', 23, true, '2027-01-02 12:56:24.269905+00');
INSERT INTO public.audio VALUES ('c97bd9ed57847f64f095f3e77aa52039111b17b1263b714346744196a74bdbe7', 9003, true, '2027-01-02 12:56:24.306534+00');
INSERT INTO public.audio VALUES ('d691b3bd61ecc8c9179da512bdd14be7699371e7d07bcb9698f3b510ffc5e614', 7365, true, '2027-01-02 12:56:24.306534+00');
INSERT INTO public.audio VALUES ('5a84a414a69cbbe7ad4f8cdda211b061313b1bc962b4be3671a609de963cc412', 10180, true, '2027-01-02 12:56:24.306534+00');
INSERT INTO public.audio VALUES ('832ed00bc2cb188e56fcd39cbcdb9ae282f19a1d7e03c51a4ff73baa03839f22', 10475, true, '2027-01-02 12:56:24.306534+00');
INSERT INTO public.audio VALUES ('d9e6c3425cf394339703dc158678f237fec78df98fca75a84665929c6118ce1a', 8526, true, '2027-01-02 12:56:25.348939+00');
INSERT INTO public.audio VALUES ('ff591949e94887709d9e4f7730a11b4fd1f13bb54a71e9804d7cb1e5843bc7af', 6939, true, '2027-01-02 12:56:25.348939+00');
INSERT INTO public.batches VALUES ('97a9a40c00b642c5a520882e02e06bb2', 1, '9bae1bf63fd28b2f830b1b5f3f35049e03051b6d37b406159f05b6f185bc75bc', '["lsd", "snr"]', '2027-01-02 12:56:21.301717+00');
INSERT INTO public.batches VALUES ('89b0842a7d844f0d8e32755a3b2af5df', 2, '2ef3d428b78405bdff94dede53f8f5c94e76b64832593c67781c4cd91fcddefe', '["lsd", "snr"]', '2027-01-02 12:56:22.604421+00');
INSERT INTO public.batches VALUES ('542d414ee41a48eb820ef38c8eac113d', 3, '679d586d2e6716cf1a554edabfbc697e89f0edb72c81ce60f574915cdaec844e', '["lsd", "snr"]', '2027-01-02 12:56:22.712818+00');
INSERT INTO public.batches VALUES ('96f1ec3792b344e3b2602c564c893643', 4, '8c31693d531759e780d9b63b96ef5835cdfe6cd4d078f31500b4cf1313eb6b8d', '["lsd", "snr"]', '2027-01-02 12:56:22.8729+00');
INSERT INTO public.batches VALUES ('06e9a67a93144369867a595f33a5c5d1', 6, 'c59d188f17224fba0c09e967e4569d2fdceec60a19d2830e0e6eef135557b253', '["lsd", "snr"]', '2027-01-02 12:56:23.208289+00');
INSERT INTO public.batches VALUES ('95949475a6674d158621f9c680b7ad05', 7, 'a583d70b3e82e3b0fbd7dac3f3cd830c6efdaca7ff15134611e2bd6d7754722b', '["lsd", "snr"]', '2027-01-02 12:56:23.305428+00');
INSERT INTO public.batches VALUES ('0cd437d0a9324f5180dcf35a74392b1d', 8, 'fca65f3742ab907d3fb01c997759fd07ec8f5fa5a34a03e167d0a839ba55429b', '["lsd", "snr"]', '2027-01-02 12:56:23.400707+00');
INSERT INTO public.batches VALUES ('6ff038580d054e50a8850c75e514e377', 9, '5a78e520663a9c996de02b532c7906d7c17ca8c5d0a2c0d7759faf757cbfeeda', '["lsd", "snr"]', '2027-01-02 12:56:23.55892+00');
INSERT INTO public.batches VALUES ('de3a5df2a27b4935a1a6e57d29c94e6d', 9, 'e5615a68fb065894530a3028d8846e9f6f0c88cefa760cdbe1640a1dd47f4252', '["lsd", "snr"]', '2027-01-02 12:56:23.656568+00');
INSERT INTO public.batches VALUES ('7ae417f652fd47b595da71908b2e7098', 11, 'a4b6de97ee9b055424ae152c0d26dd99759b1fa53cdd21af92a43cfbdf6fbe9d', '["lsd", "snr", "polqa_nb"]', '2027-01-02 12:56:23.755439+00');
INSERT INTO public.batches VALUES ('5bf87ef5d1de48abb6c72d86dfaecd12', 16, '80081d4e29c392b6c128815714680a21d8eee3fe4273d566e8b2d982d979c450', '["snr", "seg_snr"]', '2027-01-02 12:56:24.310407+00');
INSERT INTO public.batches VALUES ('b72745fb458745b195619a22bb1fe269', 17, '75ac10d49f86a75c3a5afe82a4f83178c7bf0ac4eb078cb02e85a6c32698c47a', '["seg_snr"]', '2027-01-02 12:56:25.352376+00');
INSERT INTO public.cached_pairs VALUES ('81a500d77f600949118f6c180bb8a716', 'd691b3bd61ecc8c9179da512bdd14be7699371e7d07bcb9698f3b510ffc5e614', 'c97bd9ed57847f64f095f3e77aa52039111b17b1263b714346744196a74bdbe7', 8000, '{"delay_ms": 0.0, "delay_method": "waveform", "delay_confidence": 0.939, "delay_changes": [], "reference_level_db": -33.15, "degraded_level_db": -33.15, "gain_db": 0.0, "polarity": "normal", "reference_clipping": 0.0, "degraded_clipping": 0.0, "reference_bandwidth_hz": 3969.0, "degraded_bandwidth_hz": 3969.0, "missing_speech": 0.0, "silent": false, "reference_rate": 8000, "degraded_rate": 8000, "reference_seconds": 1.0, "degraded_seconds": 1.0}', '[]');
INSERT INTO public.cached_pairs VALUES ('a2ad279a0b90bca6675c63a1306425d4', 'ff591949e94887709d9e4f7730a11b4fd1f13bb54a71e9804d7cb1e5843bc7af', 'd9e6c3425cf394339703dc158678f237fec78df98fca75a84665929c6118ce1a', 8000, '{"delay_ms": 0.0, "delay_method": "waveform", "delay_confidence": 0.969, "delay_changes": [], "reference_level_db": -34.72, "degraded_level_db": -34.74, "gain_db": 0.0, "polarity": "normal", "reference_clipping": 0.0, "degraded_clipping": 0.0, "reference_bandwidth_hz": 3969.0, "degraded_bandwidth_hz": 3969.0, "missing_speech": 0.0, "silent": false, "reference_rate": 8000, "degraded_rate": 8000, "reference_seconds": 1.0, "degraded_seconds": 1.0}', '[]');
INSERT INTO public.cached_pairs VALUES ('c1d0b08bf3d1a5ba30ecb2177e826b9d', 'd691b3bd61ecc8c9179da512bdd14be7699371e7d07bcb9698f3b510ffc5e614', '832ed00bc2cb188e56fcd39cbcdb9ae282f19a1d7e03c51a4ff73baa03839f22', 8000, '{"delay_ms": 0.0, "delay_method": "waveform", "delay_confidence": 0.618, "delay_changes": [], "reference_level_db": -33.15, "degraded_level_db": -34.26, "gain_db": 0.23, "polarity": "normal", "reference_clipping": 0.0, "degraded_clipping": 0.0, "reference_bandwidth_hz": 3969.0, "degraded_bandwidth_hz": 3969.0, "missing_speech": 0.0, "silent": false, "reference_rate": 8000, "degraded_rate": 8000, "reference_seconds": 1.0, "degraded_seconds": 1.0}', '[]');
INSERT INTO public.cached_pairs VALUES ('74cacb523a0b7e542bdab7003f0207b2', 'ff591949e94887709d9e4f7730a11b4fd1f13bb54a71e9804d7cb1e5843bc7af', '5a84a414a69cbbe7ad4f8cdda211b061313b1bc962b4be3671a609de963cc412', 8000, '{"delay_ms": 0.0, "delay_method": "waveform", "delay_confidence": 0.721, "delay_changes": [], "reference_level_db": -34.72, "degraded_level_db": -35.25, "gain_db": 0.15, "polarity": "normal", "reference_clipping": 0.0, "degraded_clipping": 0.0, "reference_bandwidth_hz": 3969.0, "degraded_bandwidth_hz": 3969.0, "missing_speech": 0.0, "silent": false, "reference_rate": 8000, "degraded_rate": 8000, "reference_seconds": 1.0, "degraded_seconds": 1.0}', '[]');
INSERT INTO public.cached_pairs VALUES ('1c7e59d64966be561b2f99c5e413ae8c', 'd691b3bd61ecc8c9179da512bdd14be7699371e7d07bcb9698f3b510ffc5e614', 'c97bd9ed57847f64f095f3e77aa52039111b17b1263b714346744196a74bdbe7', 8000, '{"delay_ms": 0.0, "delay_method": "off", "delay_confidence": 0.939, "delay_changes": [], "reference_level_db": -33.15, "degraded_level_db": -33.15, "gain_db": 0.0, "polarity": "normal", "reference_clipping": 0.0, "degraded_clipping": 0.0, "reference_bandwidth_hz": 3969.0, "degraded_bandwidth_hz": 3969.0, "missing_speech": 0.0, "silent": false, "reference_rate": 8000, "degraded_rate": 8000, "reference_seconds": 1.0, "degraded_seconds": 1.0}', '[]');
INSERT INTO public.cached_pairs VALUES ('7b16a9fcb4565f84c308b8489a0fc3ee', 'ff591949e94887709d9e4f7730a11b4fd1f13bb54a71e9804d7cb1e5843bc7af', 'd9e6c3425cf394339703dc158678f237fec78df98fca75a84665929c6118ce1a', 8000, '{"delay_ms": 0.0, "delay_method": "off", "delay_confidence": 0.969, "delay_changes": [], "reference_level_db": -34.72, "degraded_level_db": -34.74, "gain_db": 0.0, "polarity": "normal", "reference_clipping": 0.0, "degraded_clipping": 0.0, "reference_bandwidth_hz": 3969.0, "degraded_bandwidth_hz": 3969.0, "missing_speech": 0.0, "silent": false, "reference_rate": 8000, "degraded_rate": 8000, "reference_seconds": 1.0, "degraded_seconds": 1.0}', '[]');
INSERT INTO public.cached_pairs VALUES ('db329554071780eae958a56fb77132b1', 'ff591949e94887709d9e4f7730a11b4fd1f13bb54a71e9804d7cb1e5843bc7af', 'd9e6c3425cf394339703dc158678f237fec78df98fca75a84665929c6118ce1a', 8000, '{"delay_ms": 0.0, "delay_method": "declared", "delay_confidence": 0.969, "delay_changes": [], "reference_level_db": -34.72, "degraded_level_db": -34.74, "gain_db": 0.0, "polarity": "normal", "reference_clipping": 0.0, "degraded_clipping": 0.0, "reference_bandwidth_hz": 3969.0, "degraded_bandwidth_hz": 3969.0, "missing_speech": 0.0, "silent": false, "reference_rate": 8000, "degraded_rate": 8000, "reference_seconds": 1.0, "degraded_seconds": 1.0}', '[]');
INSERT INTO public.cached_scores VALUES ('81a500d77f600949118f6c180bb8a716', 'lsd', '5a5d2ec5bcf1ea8b8fd75593285262f821299092d51e7ea071dc64323896a903', '{"value": 16.055868217315496, "error": null, "version": "1", "details": {"band_hz": [0, 4000]}, "warnings": []}');
INSERT INTO public.cached_scores VALUES ('81a500d77f600949118f6c180bb8a716', 'snr', '1ae8a2fcab8bb2139583b6bc9ec02fd78e0d1ec3212c0aae1a55e0326f84be22', '{"value": 30.051899037412376, "error": null, "version": "1", "details": {"band_hz": [0, 4000]}, "warnings": []}');
INSERT INTO public.cached_scores VALUES ('a2ad279a0b90bca6675c63a1306425d4', 'lsd', '5a5d2ec5bcf1ea8b8fd75593285262f821299092d51e7ea071dc64323896a903', '{"value": 15.753140569014812, "error": null, "version": "1", "details": {"band_hz": [0, 4000]}, "warnings": []}');
INSERT INTO public.cached_scores VALUES ('a2ad279a0b90bca6675c63a1306425d4', 'snr', '1ae8a2fcab8bb2139583b6bc9ec02fd78e0d1ec3212c0aae1a55e0326f84be22', '{"value": 29.972579413617243, "error": null, "version": "1", "details": {"band_hz": [0, 4000]}, "warnings": []}');
INSERT INTO public.cached_scores VALUES ('c1d0b08bf3d1a5ba30ecb2177e826b9d', 'lsd', '5a5d2ec5bcf1ea8b8fd75593285262f821299092d51e7ea071dc64323896a903', '{"value": 27.325779379915335, "error": null, "version": "1", "details": {"band_hz": [0, 4000]}, "warnings": []}');
INSERT INTO public.cached_scores VALUES ('c1d0b08bf3d1a5ba30ecb2177e826b9d', 'snr', '1ae8a2fcab8bb2139583b6bc9ec02fd78e0d1ec3212c0aae1a55e0326f84be22', '{"value": 10.00651138565011, "error": null, "version": "1", "details": {"band_hz": [0, 4000]}, "warnings": []}');
INSERT INTO public.cached_scores VALUES ('74cacb523a0b7e542bdab7003f0207b2', 'lsd', '5a5d2ec5bcf1ea8b8fd75593285262f821299092d51e7ea071dc64323896a903', '{"value": 28.417371741139444, "error": null, "version": "1", "details": {"band_hz": [0, 4000]}, "warnings": []}');
INSERT INTO public.cached_scores VALUES ('74cacb523a0b7e542bdab7003f0207b2', 'snr', '1ae8a2fcab8bb2139583b6bc9ec02fd78e0d1ec3212c0aae1a55e0326f84be22', '{"value": 10.071096032004984, "error": null, "version": "1", "details": {"band_hz": [0, 4000]}, "warnings": []}');
INSERT INTO public.cached_scores VALUES ('1c7e59d64966be561b2f99c5e413ae8c', 'lsd', '5a5d2ec5bcf1ea8b8fd75593285262f821299092d51e7ea071dc64323896a903', '{"value": 16.055868217315496, "error": null, "version": "1", "details": {"band_hz": [0, 4000]}, "warnings": []}');
INSERT INTO public.cached_scores VALUES ('1c7e59d64966be561b2f99c5e413ae8c', 'snr', '1ae8a2fcab8bb2139583b6bc9ec02fd78e0d1ec3212c0aae1a55e0326f84be22', '{"value": 30.051899037412376, "error": null, "version": "1", "details": {"band_hz": [0, 4000]}, "warnings": []}');
INSERT INTO public.cached_scores VALUES ('7b16a9fcb4565f84c308b8489a0fc3ee', 'lsd', '5a5d2ec5bcf1ea8b8fd75593285262f821299092d51e7ea071dc64323896a903', '{"value": 15.753140569014812, "error": null, "version": "1", "details": {"band_hz": [0, 4000]}, "warnings": []}');
INSERT INTO public.cached_scores VALUES ('7b16a9fcb4565f84c308b8489a0fc3ee', 'snr', '1ae8a2fcab8bb2139583b6bc9ec02fd78e0d1ec3212c0aae1a55e0326f84be22', '{"value": 29.972579413617243, "error": null, "version": "1", "details": {"band_hz": [0, 4000]}, "warnings": []}');
INSERT INTO public.cached_scores VALUES ('db329554071780eae958a56fb77132b1', 'lsd', '5a5d2ec5bcf1ea8b8fd75593285262f821299092d51e7ea071dc64323896a903', '{"value": 15.753140569014812, "error": null, "version": "1", "details": {"band_hz": [0, 4000]}, "warnings": []}');
INSERT INTO public.cached_scores VALUES ('db329554071780eae958a56fb77132b1', 'snr', '1ae8a2fcab8bb2139583b6bc9ec02fd78e0d1ec3212c0aae1a55e0326f84be22', '{"value": 29.972579413617243, "error": null, "version": "1", "details": {"band_hz": [0, 4000]}, "warnings": []}');
INSERT INTO public.cached_scores VALUES ('c1d0b08bf3d1a5ba30ecb2177e826b9d', 'si_sdr', '61440aa3ce54813a39895457d3030ba945cd3a0cd3a53a9c838897ee7a17d262', '{"value": 9.988521267227428, "error": null, "version": "1", "details": {"band_hz": [0, 4000]}, "warnings": []}');
INSERT INTO public.evaluations VALUES ('73ab18953cc041deacb2c4eb0b3523b3', 32, 'd691b3bd61ecc8c9179da512bdd14be7699371e7d07bcb9698f3b510ffc5e614', '832ed00bc2cb188e56fcd39cbcdb9ae282f19a1d7e03c51a4ff73baa03839f22', '{"scores": {"lsd": {"value": 27.325779379915335, "error": null, "version": "1", "details": {"band_hz": [0, 4000]}, "warnings": []}, "snr": {"value": 10.00651138565011, "error": null, "version": "1", "details": {"band_hz": [0, 4000]}, "warnings": []}}, "diagnostics": {"delay_ms": 0.0, "delay_method": "waveform", "delay_confidence": 0.618, "delay_changes": [], "reference_level_db": -33.15, "degraded_level_db": -34.26, "gain_db": 0.23, "polarity": "normal", "reference_clipping": 0.0, "degraded_clipping": 0.0, "reference_bandwidth_hz": 3969.0, "degraded_bandwidth_hz": 3969.0, "missing_speech": 0.0, "silent": false, "reference_rate": 8000, "degraded_rate": 8000, "reference_seconds": 1.0, "degraded_seconds": 1.0}, "warnings": [], "id": "73ab18953cc041deacb2c4eb0b3523b3", "created_at": "2027-01-02T12:56:24.209675Z", "study": "listening", "item": "posted"}');
INSERT INTO public.evaluations VALUES ('8a396581ac154ad5a8552c8bfe9648dd', NULL, 'd691b3bd61ecc8c9179da512bdd14be7699371e7d07bcb9698f3b510ffc5e614', '832ed00bc2cb188e56fcd39cbcdb9ae282f19a1d7e03c51a4ff73baa03839f22', '{"scores": {"si_sdr": {"value": 9.988521267227428, "error": null, "version": "1", "details": {"band_hz": [0, 4000]}, "warnings": []}}, "diagnostics": {"delay_ms": 0.0, "delay_method": "waveform", "delay_confidence": 0.618, "delay_changes": [], "reference_level_db": -33.15, "degraded_level_db": -34.26, "gain_db": 0.23, "polarity": "normal", "reference_clipping": 0.0, "degraded_clipping": 0.0, "reference_bandwidth_hz": 3969.0, "degraded_bandwidth_hz": 3969.0, "missing_speech": 0.0, "silent": false, "reference_rate": 8000, "degraded_rate": 8000, "reference_seconds": 1.0, "degraded_seconds": 1.0}, "warnings": [], "id": "8a396581ac154ad5a8552c8bfe9648dd", "created_at": "2027-01-02T12:56:24.239019Z", "study": null, "item": null}');
INSERT INTO public.item_scores VALUES (1, 'lsd', 'computed', 2, 16.055868217315496, '1', '{"details": {"band_hz": [0, 4000]}}');
INSERT INTO public.item_scores VALUES (1, 'snr', 'computed', 2, 30.051899037412376, '1', '{"details": {"band_hz": [0, 4000]}}');
INSERT INTO public.item_scores VALUES (1, 'lsd', 'computed', 1, 15.753140569014812, '1', '{"details": {"band_hz": [0, 4000]}}');
INSERT INTO public.item_scores VALUES (1, 'snr', 'computed', 1, 29.972579413617243, '1', '{"details": {"band_hz": [0, 4000]}}');
INSERT INTO public.item_scores VALUES (2, 'lsd', 'computed', 4, 16.055868217315496, '1', '{"details": {"band_hz": [0, 4000]}}');
INSERT INTO public.item_scores VALUES (2, 'snr', 'computed', 4, 30.051899037412376, '1', '{"details": {"band_hz": [0, 4000]}}');
INSERT INTO public.item_scores VALUES (2, 'lsd', 'computed', 3, 15.753140569014812, '1', '{"details": {"band_hz": [0, 4000]}}');
INSERT INTO public.item_scores VALUES (2, 'snr', 'computed', 3, 29.972579413617243, '1', '{"details": {"band_hz": [0, 4000]}}');
INSERT INTO public.item_scores VALUES (3, 'lsd', 'computed', 6, 27.325779379915335, '1', '{"details": {"band_hz": [0, 4000]}}');
INSERT INTO public.item_scores VALUES (3, 'snr', 'computed', 6, 10.00651138565011, '1', '{"details": {"band_hz": [0, 4000]}}');
INSERT INTO public.item_scores VALUES (3, 'lsd', 'computed', 5, 28.417371741139444, '1', '{"details": {"band_hz": [0, 4000]}}');
INSERT INTO public.item_scores VALUES (3, 'snr', 'computed', 5, 10.071096032004984, '1', '{"details": {"band_hz": [0, 4000]}}');
INSERT INTO public.item_scores VALUES (4, 'lsd', 'computed', 8, 27.325779379915335, '1', '{"details": {"band_hz": [0, 4000]}}');
INSERT INTO public.item_scores VALUES (4, 'snr', 'computed', 8, 10.00651138565011, '1', '{"details": {"band_hz": [0, 4000]}}');
INSERT INTO public.item_scores VALUES (4, 'lsd', 'computed', 7, 28.417371741139444, '1', '{"details": {"band_hz": [0, 4000]}}');
INSERT INTO public.item_scores VALUES (4, 'snr', 'computed', 7, 10.071096032004984, '1', '{"details": {"band_hz": [0, 4000]}}');
INSERT INTO public.item_scores VALUES (5, 'lsd', 'computed', 9, 15.753140569014812, '1', '{"details": {"band_hz": [0, 4000]}}');
INSERT INTO public.item_scores VALUES (5, 'snr', 'computed', 9, 29.972579413617243, '1', '{"details": {"band_hz": [0, 4000]}}');
INSERT INTO public.item_scores VALUES (5, 'lsd', 'computed', 10, 16.055868217315496, '1', '{"details": {"band_hz": [0, 4000]}}');
INSERT INTO public.item_scores VALUES (5, 'snr', 'computed', 10, 30.051899037412376, '1', '{"details": {"band_hz": [0, 4000]}}');
INSERT INTO public.item_scores VALUES (6, 'lsd', 'computed', 11, 15.753140569014812, '1', '{"details": {"band_hz": [0, 4000]}}');
INSERT INTO public.item_scores VALUES (6, 'snr', 'computed', 11, 29.972579413617243, '1', '{"details": {"band_hz": [0, 4000]}}');
INSERT INTO public.item_scores VALUES (6, 'lsd', 'computed', 12, 16.055868217315496, '1', '{"details": {"band_hz": [0, 4000]}}');
INSERT INTO public.item_scores VALUES (6, 'snr', 'computed', 12, 30.051899037412376, '1', '{"details": {"band_hz": [0, 4000]}}');
INSERT INTO public.item_scores VALUES (7, 'lsd', 'computed', 14, 27.325779379915335, '1', '{"details": {"band_hz": [0, 4000]}}');
INSERT INTO public.item_scores VALUES (7, 'snr', 'computed', 14, 10.00651138565011, '1', '{"details": {"band_hz": [0, 4000]}}');
INSERT INTO public.item_scores VALUES (7, 'lsd', 'computed', 13, 28.417371741139444, '1', '{"details": {"band_hz": [0, 4000]}}');
INSERT INTO public.item_scores VALUES (7, 'snr', 'computed', 13, 10.071096032004984, '1', '{"details": {"band_hz": [0, 4000]}}');
INSERT INTO public.item_scores VALUES (8, 'lsd', 'computed', 16, 16.055868217315496, '1', '{"details": {"band_hz": [0, 4000]}}');
INSERT INTO public.item_scores VALUES (8, 'snr', 'computed', 16, 30.051899037412376, '1', '{"details": {"band_hz": [0, 4000]}}');
INSERT INTO public.item_scores VALUES (8, 'lsd', 'computed', 15, 15.753140569014812, '1', '{"details": {"band_hz": [0, 4000]}}');
INSERT INTO public.item_scores VALUES (8, 'snr', 'computed', 15, 29.972579413617243, '1', '{"details": {"band_hz": [0, 4000]}}');
INSERT INTO public.item_scores VALUES (9, 'lsd', 'computed', 18, 16.055868217315496, '1', '{"details": {"band_hz": [0, 4000]}}');
INSERT INTO public.item_scores VALUES (9, 'snr', 'computed', 18, 30.051899037412376, '1', '{"details": {"band_hz": [0, 4000]}}');
INSERT INTO public.item_scores VALUES (9, 'lsd', 'computed', 17, 28.417371741139444, '1', '{"details": {"band_hz": [0, 4000]}}');
INSERT INTO public.item_scores VALUES (9, 'snr', 'computed', 17, 10.071096032004984, '1', '{"details": {"band_hz": [0, 4000]}}');
INSERT INTO public.item_scores VALUES (11, 'lsd', 'computed', 19, 15.753140569014812, '1', '{"details": {"band_hz": [0, 4000]}}');
INSERT INTO public.item_scores VALUES (11, 'snr', 'computed', 19, 29.972579413617243, '1', '{"details": {"band_hz": [0, 4000]}}');
INSERT INTO public.item_scores VALUES (11, 'polqa_nb', 'computed', 19, NULL, '1', '{"error": {"code": "unavailable", "message": "POLQA needs a licensed copy of OPTICOM''s PolqaOem64. Set EARBENCH_POLQA_PROGRAM to its path on the machine that scores."}}');
INSERT INTO public.item_scores VALUES (11, 'outside', 'imported', 21, 1, NULL, NULL);
INSERT INTO public.item_scores VALUES (11, 'outside', 'imported', 22, 1.1, NULL, NULL);
INSERT INTO public.item_scores VALUES (11, 'outside', 'imported', 23, 2, NULL, NULL);
INSERT INTO public.item_scores VALUES (11, 'outside', 'imported', 24, 2.1, NULL, NULL);
INSERT INTO public.item_scores VALUES (11, 'outside', 'imported', 25, 3, NULL, NULL);
INSERT INTO public.item_scores VALUES (11, 'outside', 'imported', 26, 3.1, NULL, NULL);
INSERT INTO public.item_scores VALUES (11, 'outside', 'imported', 27, 4, NULL, NULL);
INSERT INTO public.item_scores VALUES (11, 'outside', 'imported', 28, 4.1, NULL, NULL);
INSERT INTO public.item_scores VALUES (11, 'outside', 'imported', 29, 5, NULL, NULL);
INSERT INTO public.item_scores VALUES (11, 'outside', 'imported', 30, 5.1, NULL, NULL);
INSERT INTO public.item_scores VALUES (11, 'lsd', 'computed', 32, 27.325779379915335, '1', '{"details": {"band_hz": [0, 4000]}}');
INSERT INTO public.item_scores VALUES (11, 'snr', 'computed', 32, 10.00651138565011, '1', '{"details": {"band_hz": [0, 4000]}}');
INSERT INTO public.items VALUES (2, 1, 'john-1', 'codec', '{"talker": "john"}', 'd691b3bd61ecc8c9179da512bdd14be7699371e7d07bcb9698f3b510ffc5e614', 'c97bd9ed57847f64f095f3e77aa52039111b17b1263b714346744196a74bdbe7', 'john-1.flac', 'john-1-30.flac', '{}', '97a9a40c00b642c5a520882e02e06bb2', false, '{"delay_ms": 0.0, "delay_method": "waveform", "delay_confidence": 0.939, "delay_changes": [], "reference_level_db": -33.15, "degraded_level_db": -33.15, "gain_db": 0.0, "polarity": "normal", "reference_clipping": 0.0, "degraded_clipping": 0.0, "reference_bandwidth_hz": 3969.0, "degraded_bandwidth_hz": 3969.0, "missing_speech": 0.0, "silent": false, "reference_rate": 8000, "degraded_rate": 8000, "reference_seconds": 1.0, "degraded_seconds": 1.0}', '[]', NULL);
INSERT INTO public.items VALUES (1, 1, 'cori-1', 'codec', '{"talker": "cori"}', 'ff591949e94887709d9e4f7730a11b4fd1f13bb54a71e9804d7cb1e5843bc7af', 'd9e6c3425cf394339703dc158678f237fec78df98fca75a84665929c6118ce1a', 'cori-1.flac', 'cori-1-30.flac', '{}', '97a9a40c00b642c5a520882e02e06bb2', false, '{"delay_ms": 0.0, "delay_method": "waveform", "delay_confidence": 0.969, "delay_changes": [], "reference_level_db": -34.72, "degraded_level_db": -34.74, "gain_db": 0.0, "polarity": "normal", "reference_clipping": 0.0, "degraded_clipping": 0.0, "reference_bandwidth_hz": 3969.0, "degraded_bandwidth_hz": 3969.0, "missing_speech": 0.0, "silent": false, "reference_rate": 8000, "degraded_rate": 8000, "reference_seconds": 1.0, "degraded_seconds": 1.0}', '[]', NULL);
INSERT INTO public.items VALUES (4, 2, 'john-1', 'codec', '{"talker": "john"}', 'd691b3bd61ecc8c9179da512bdd14be7699371e7d07bcb9698f3b510ffc5e614', 'c97bd9ed57847f64f095f3e77aa52039111b17b1263b714346744196a74bdbe7', 'john-1.flac', 'john-1-30.flac', '{}', '89b0842a7d844f0d8e32755a3b2af5df', false, '{"delay_ms": 0.0, "delay_method": "waveform", "delay_confidence": 0.939, "delay_changes": [], "reference_level_db": -33.15, "degraded_level_db": -33.15, "gain_db": 0.0, "polarity": "normal", "reference_clipping": 0.0, "degraded_clipping": 0.0, "reference_bandwidth_hz": 3969.0, "degraded_bandwidth_hz": 3969.0, "missing_speech": 0.0, "silent": false, "reference_rate": 8000, "degraded_rate": 8000, "reference_seconds": 1.0, "degraded_seconds": 1.0}', '[]', NULL);
INSERT INTO public.items VALUES (3, 2, 'cori-1', 'codec', '{"talker": "cori"}', 'ff591949e94887709d9e4f7730a11b4fd1f13bb54a71e9804d7cb1e5843bc7af', 'd9e6c3425cf394339703dc158678f237fec78df98fca75a84665929c6118ce1a', 'cori-1.flac', 'cori-1-30.flac', '{}', '89b0842a7d844f0d8e32755a3b2af5df', false, '{"delay_ms": 0.0, "delay_method": "waveform", "delay_confidence": 0.969, "delay_changes": [], "reference_level_db": -34.72, "degraded_level_db": -34.74, "gain_db": 0.0, "polarity": "normal", "reference_clipping": 0.0, "degraded_clipping": 0.0, "reference_bandwidth_hz": 3969.0, "degraded_bandwidth_hz": 3969.0, "missing_speech": 0.0, "silent": false, "reference_rate": 8000, "degraded_rate": 8000, "reference_seconds": 1.0, "degraded_seconds": 1.0}', '[]', NULL);
INSERT INTO public.items VALUES (8, 4, 'john-1', 'codec', '{"talker": "john"}', 'd691b3bd61ecc8c9179da512bdd14be7699371e7d07bcb9698f3b510ffc5e614', '832ed00bc2cb188e56fcd39cbcdb9ae282f19a1d7e03c51a4ff73baa03839f22', 'john-1.flac', 'john-1-10.flac', '{}', '96f1ec3792b344e3b2602c564c893643', false, '{"delay_ms": 0.0, "delay_method": "waveform", "delay_confidence": 0.618, "delay_changes": [], "reference_level_db": -33.15, "degraded_level_db": -34.26, "gain_db": 0.23, "polarity": "normal", "reference_clipping": 0.0, "degraded_clipping": 0.0, "reference_bandwidth_hz": 3969.0, "degraded_bandwidth_hz": 3969.0, "missing_speech": 0.0, "silent": false, "reference_rate": 8000, "degraded_rate": 8000, "reference_seconds": 1.0, "degraded_seconds": 1.0}', '[]', NULL);
INSERT INTO public.items VALUES (6, 3, 'john-1', 'codec', '{"talker": "john"}', 'd691b3bd61ecc8c9179da512bdd14be7699371e7d07bcb9698f3b510ffc5e614', '832ed00bc2cb188e56fcd39cbcdb9ae282f19a1d7e03c51a4ff73baa03839f22', 'john-1.flac', 'john-1-10.flac', '{}', '542d414ee41a48eb820ef38c8eac113d', false, '{"delay_ms": 0.0, "delay_method": "waveform", "delay_confidence": 0.618, "delay_changes": [], "reference_level_db": -33.15, "degraded_level_db": -34.26, "gain_db": 0.23, "polarity": "normal", "reference_clipping": 0.0, "degraded_clipping": 0.0, "reference_bandwidth_hz": 3969.0, "degraded_bandwidth_hz": 3969.0, "missing_speech": 0.0, "silent": false, "reference_rate": 8000, "degraded_rate": 8000, "reference_seconds": 1.0, "degraded_seconds": 1.0}', '[]', NULL);
INSERT INTO public.items VALUES (5, 3, 'cori-1', 'codec', '{"talker": "cori"}', 'ff591949e94887709d9e4f7730a11b4fd1f13bb54a71e9804d7cb1e5843bc7af', '5a84a414a69cbbe7ad4f8cdda211b061313b1bc962b4be3671a609de963cc412', 'cori-1.flac', 'cori-1-10.flac', '{}', '542d414ee41a48eb820ef38c8eac113d', false, '{"delay_ms": 0.0, "delay_method": "waveform", "delay_confidence": 0.721, "delay_changes": [], "reference_level_db": -34.72, "degraded_level_db": -35.25, "gain_db": 0.15, "polarity": "normal", "reference_clipping": 0.0, "degraded_clipping": 0.0, "reference_bandwidth_hz": 3969.0, "degraded_bandwidth_hz": 3969.0, "missing_speech": 0.0, "silent": false, "reference_rate": 8000, "degraded_rate": 8000, "reference_seconds": 1.0, "degraded_seconds": 1.0}', '[]', NULL);
INSERT INTO public.items VALUES (7, 4, 'cori-1', 'codec', '{"talker": "cori"}', 'ff591949e94887709d9e4f7730a11b4fd1f13bb54a71e9804d7cb1e5843bc7af', '5a84a414a69cbbe7ad4f8cdda211b061313b1bc962b4be3671a609de963cc412', 'cori-1.flac', 'cori-1-10.flac', '{}', '96f1ec3792b344e3b2602c564c893643', false, '{"delay_ms": 0.0, "delay_method": "waveform", "delay_confidence": 0.721, "delay_changes": [], "reference_level_db": -34.72, "degraded_level_db": -35.25, "gain_db": 0.15, "polarity": "normal", "reference_clipping": 0.0, "degraded_clipping": 0.0, "reference_bandwidth_hz": 3969.0, "degraded_bandwidth_hz": 3969.0, "missing_speech": 0.0, "silent": false, "reference_rate": 8000, "degraded_rate": 8000, "reference_seconds": 1.0, "degraded_seconds": 1.0}', '[]', NULL);
INSERT INTO public.items VALUES (9, 5, 'cori-1', 'codec', '{"talker": "cori"}', 'ff591949e94887709d9e4f7730a11b4fd1f13bb54a71e9804d7cb1e5843bc7af', 'd9e6c3425cf394339703dc158678f237fec78df98fca75a84665929c6118ce1a', 'cori-1.flac', 'cori-1-30.flac', '{"align": true, "delay_ms": null, "transcript": null, "channel": null, "raw_rate": null, "raw_encoding": null, "raw_byte_order": null, "lp_band": null, "phone_model": null, "speaker_cepstra": "mel", "speaker_order": 20, "evidence": false}', NULL, false, '{"delay_ms": 0.0, "delay_method": "waveform", "delay_confidence": 0.969, "delay_changes": [], "reference_level_db": -34.72, "degraded_level_db": -34.74, "gain_db": 0.0, "polarity": "normal", "reference_clipping": 0.0, "degraded_clipping": 0.0, "reference_bandwidth_hz": 3969.0, "degraded_bandwidth_hz": 3969.0, "missing_speech": 0.0, "silent": false, "reference_rate": 8000, "degraded_rate": 8000, "reference_seconds": 1.0, "degraded_seconds": 1.0}', '[]', NULL);
INSERT INTO public.items VALUES (14, 7, 'john-1', 'codec', '{"talker": "john"}', 'd691b3bd61ecc8c9179da512bdd14be7699371e7d07bcb9698f3b510ffc5e614', '832ed00bc2cb188e56fcd39cbcdb9ae282f19a1d7e03c51a4ff73baa03839f22', 'john-1.flac', 'john-1-10.flac', '{}', '95949475a6674d158621f9c680b7ad05', false, '{"delay_ms": 0.0, "delay_method": "waveform", "delay_confidence": 0.618, "delay_changes": [], "reference_level_db": -33.15, "degraded_level_db": -34.26, "gain_db": 0.23, "polarity": "normal", "reference_clipping": 0.0, "degraded_clipping": 0.0, "reference_bandwidth_hz": 3969.0, "degraded_bandwidth_hz": 3969.0, "missing_speech": 0.0, "silent": false, "reference_rate": 8000, "degraded_rate": 8000, "reference_seconds": 1.0, "degraded_seconds": 1.0}', '[]', NULL);
INSERT INTO public.items VALUES (10, 5, 'john-1', 'codec', '{"talker": "john"}', 'd691b3bd61ecc8c9179da512bdd14be7699371e7d07bcb9698f3b510ffc5e614', 'c97bd9ed57847f64f095f3e77aa52039111b17b1263b714346744196a74bdbe7', 'john-1.flac', 'john-1-30.flac', '{"align": true, "delay_ms": null, "transcript": null, "channel": null, "raw_rate": null, "raw_encoding": null, "raw_byte_order": null, "lp_band": null, "phone_model": null, "speaker_cepstra": "mel", "speaker_order": 20, "evidence": false}', NULL, false, '{"delay_ms": 0.0, "delay_method": "waveform", "delay_confidence": 0.939, "delay_changes": [], "reference_level_db": -33.15, "degraded_level_db": -33.15, "gain_db": 0.0, "polarity": "normal", "reference_clipping": 0.0, "degraded_clipping": 0.0, "reference_bandwidth_hz": 3969.0, "degraded_bandwidth_hz": 3969.0, "missing_speech": 0.0, "silent": false, "reference_rate": 8000, "degraded_rate": 8000, "reference_seconds": 1.0, "degraded_seconds": 1.0}', '[]', NULL);
INSERT INTO public.items VALUES (33, 16, 'cori-1-30', 'codec', '{"talker": "cori"}', 'ff591949e94887709d9e4f7730a11b4fd1f13bb54a71e9804d7cb1e5843bc7af', 'd9e6c3425cf394339703dc158678f237fec78df98fca75a84665929c6118ce1a', 'cori-1.flac', 'cori-1-30.flac', '{}', '5bf87ef5d1de48abb6c72d86dfaecd12', false, NULL, NULL, NULL);
INSERT INTO public.items VALUES (17, 9, 'cori-1', 'codec', '{"talker": "cori"}', 'ff591949e94887709d9e4f7730a11b4fd1f13bb54a71e9804d7cb1e5843bc7af', '5a84a414a69cbbe7ad4f8cdda211b061313b1bc962b4be3671a609de963cc412', 'cori-1.flac', 'cori-1-10.flac', '{}', 'de3a5df2a27b4935a1a6e57d29c94e6d', false, '{"delay_ms": 0.0, "delay_method": "waveform", "delay_confidence": 0.721, "delay_changes": [], "reference_level_db": -34.72, "degraded_level_db": -35.25, "gain_db": 0.15, "polarity": "normal", "reference_clipping": 0.0, "degraded_clipping": 0.0, "reference_bandwidth_hz": 3969.0, "degraded_bandwidth_hz": 3969.0, "missing_speech": 0.0, "silent": false, "reference_rate": 8000, "degraded_rate": 8000, "reference_seconds": 1.0, "degraded_seconds": 1.0}', '[]', NULL);
INSERT INTO public.items VALUES (11, 6, 'cori-1', 'codec', '{"talker": "cori"}', 'ff591949e94887709d9e4f7730a11b4fd1f13bb54a71e9804d7cb1e5843bc7af', 'd9e6c3425cf394339703dc158678f237fec78df98fca75a84665929c6118ce1a', 'cori-1.flac', 'cori-1-30.flac', '{}', '06e9a67a93144369867a595f33a5c5d1', false, '{"delay_ms": 0.0, "delay_method": "waveform", "delay_confidence": 0.969, "delay_changes": [], "reference_level_db": -34.72, "degraded_level_db": -34.74, "gain_db": 0.0, "polarity": "normal", "reference_clipping": 0.0, "degraded_clipping": 0.0, "reference_bandwidth_hz": 3969.0, "degraded_bandwidth_hz": 3969.0, "missing_speech": 0.0, "silent": false, "reference_rate": 8000, "degraded_rate": 8000, "reference_seconds": 1.0, "degraded_seconds": 1.0}', '[]', NULL);
INSERT INTO public.items VALUES (12, 6, 'john-1', 'codec', '{"talker": "john"}', 'd691b3bd61ecc8c9179da512bdd14be7699371e7d07bcb9698f3b510ffc5e614', 'c97bd9ed57847f64f095f3e77aa52039111b17b1263b714346744196a74bdbe7', 'john-1.flac', 'john-1-30.flac', '{}', '06e9a67a93144369867a595f33a5c5d1', false, '{"delay_ms": 0.0, "delay_method": "waveform", "delay_confidence": 0.939, "delay_changes": [], "reference_level_db": -33.15, "degraded_level_db": -33.15, "gain_db": 0.0, "polarity": "normal", "reference_clipping": 0.0, "degraded_clipping": 0.0, "reference_bandwidth_hz": 3969.0, "degraded_bandwidth_hz": 3969.0, "missing_speech": 0.0, "silent": false, "reference_rate": 8000, "degraded_rate": 8000, "reference_seconds": 1.0, "degraded_seconds": 1.0}', '[]', NULL);
INSERT INTO public.items VALUES (34, 16, 'john-1-30', 'codec', '{"talker": "john"}', 'd691b3bd61ecc8c9179da512bdd14be7699371e7d07bcb9698f3b510ffc5e614', 'c97bd9ed57847f64f095f3e77aa52039111b17b1263b714346744196a74bdbe7', 'john-1.flac', 'john-1-30.flac', '{}', '5bf87ef5d1de48abb6c72d86dfaecd12', false, NULL, NULL, NULL);
INSERT INTO public.items VALUES (19, 11, 'cori-1', 'codec', '{"talker": "cori"}', 'ff591949e94887709d9e4f7730a11b4fd1f13bb54a71e9804d7cb1e5843bc7af', 'd9e6c3425cf394339703dc158678f237fec78df98fca75a84665929c6118ce1a', 'cori-1.flac', 'cori-1-30.flac', '{"delay_ms": 0.0, "transcript": "Words of the reference."}', '7ae417f652fd47b595da71908b2e7098', false, '{"delay_ms": 0.0, "delay_method": "declared", "delay_confidence": 0.969, "delay_changes": [], "reference_level_db": -34.72, "degraded_level_db": -34.74, "gain_db": 0.0, "polarity": "normal", "reference_clipping": 0.0, "degraded_clipping": 0.0, "reference_bandwidth_hz": 3969.0, "degraded_bandwidth_hz": 3969.0, "missing_speech": 0.0, "silent": false, "reference_rate": 8000, "degraded_rate": 8000, "reference_seconds": 1.0, "degraded_seconds": 1.0}', '[]', NULL);
INSERT INTO public.items VALUES (20, 11, 'unreadable', NULL, '{}', 'ff591949e94887709d9e4f7730a11b4fd1f13bb54a71e9804d7cb1e5843bc7af', '88358fdab9c1851bd949a002346242973473259ffbcd57cf8d5ed556dfc902f8', 'cori-1.flac', 'text.wav', '{"delay_ms": 0.0}', '7ae417f652fd47b595da71908b2e7098', false, NULL, NULL, '{"code": "unreadable", "message": "text.wav has no audio header (WAV, FLAC, Ogg, MP3, AIFF, SPHERE, CAF or AU). If it is headerless PCM, declare raw_rate, raw_encoding and raw_byte_order."}');
INSERT INTO public.items VALUES (18, 9, 'john-1', 'codec', '{"talker": "john"}', 'd691b3bd61ecc8c9179da512bdd14be7699371e7d07bcb9698f3b510ffc5e614', 'c97bd9ed57847f64f095f3e77aa52039111b17b1263b714346744196a74bdbe7', 'john-1.flac', 'john-1-30.flac', '{}', '6ff038580d054e50a8850c75e514e377', true, '{"delay_ms": 0.0, "delay_method": "waveform", "delay_confidence": 0.939, "delay_changes": [], "reference_level_db": -33.15, "degraded_level_db": -33.15, "gain_db": 0.0, "polarity": "normal", "reference_clipping": 0.0, "degraded_clipping": 0.0, "reference_bandwidth_hz": 3969.0, "degraded_bandwidth_hz": 3969.0, "missing_speech": 0.0, "silent": false, "reference_rate": 8000, "degraded_rate": 8000, "reference_seconds": 1.0, "degraded_seconds": 1.0}', '[]', NULL);
INSERT INTO public.items VALUES (21, 11, 'c1/t0', 'c1', '{"talker": "t0"}', NULL, NULL, NULL, NULL, NULL, NULL, false, NULL, NULL, NULL);
INSERT INTO public.items VALUES (22, 11, 'c1/t1', 'c1', '{"talker": "t1"}', NULL, NULL, NULL, NULL, NULL, NULL, false, NULL, NULL, NULL);
INSERT INTO public.items VALUES (23, 11, 'c2/t0', 'c2', '{"talker": "t0"}', NULL, NULL, NULL, NULL, NULL, NULL, false, NULL, NULL, NULL);
INSERT INTO public.items VALUES (24, 11, 'c2/t1', 'c2', '{"talker": "t1"}', NULL, NULL, NULL, NULL, NULL, NULL, false, NULL, NULL, NULL);
INSERT INTO public.items VALUES (25, 11, 'c3/t0', 'c3', '{"talker": "t0"}', NULL, NULL, NULL, NULL, NULL, NULL, false, NULL, NULL, NULL);
INSERT INTO public.items VALUES (26, 11, 'c3/t1', 'c3', '{"talker": "t1"}', NULL, NULL, NULL, NULL, NULL, NULL, false, NULL, NULL, NULL);
INSERT INTO public.items VALUES (27, 11, 'c4/t0', 'c4', '{"talker": "t0"}', NULL, NULL, NULL, NULL, NULL, NULL, false, NULL, NULL, NULL);
INSERT INTO public.items VALUES (28, 11, 'c4/t1', 'c4', '{"talker": "t1"}', NULL, NULL, NULL, NULL, NULL, NULL, false, NULL, NULL, NULL);
INSERT INTO public.items VALUES (29, 11, 'c5/t0', 'c5', '{"talker": "t0"}', NULL, NULL, NULL, NULL, NULL, NULL, false, NULL, NULL, NULL);
INSERT INTO public.items VALUES (30, 11, 'c5/t1', 'c5', '{"talker": "t1"}', NULL, NULL, NULL, NULL, NULL, NULL, false, NULL, NULL, NULL);
INSERT INTO public.items VALUES (35, 16, 'cori-1-10', 'codec', '{"talker": "cori"}', 'ff591949e94887709d9e4f7730a11b4fd1f13bb54a71e9804d7cb1e5843bc7af', '5a84a414a69cbbe7ad4f8cdda211b061313b1bc962b4be3671a609de963cc412', 'cori-1.flac', 'cori-1-10.flac', '{}', '5bf87ef5d1de48abb6c72d86dfaecd12', false, NULL, NULL, NULL);
INSERT INTO public.items VALUES (36, 16, 'john-1-10', 'codec', '{"talker": "john"}', 'd691b3bd61ecc8c9179da512bdd14be7699371e7d07bcb9698f3b510ffc5e614', '832ed00bc2cb188e56fcd39cbcdb9ae282f19a1d7e03c51a4ff73baa03839f22', 'john-1.flac', 'john-1-10.flac', '{}', '5bf87ef5d1de48abb6c72d86dfaecd12', false, NULL, NULL, NULL);
INSERT INTO public.items VALUES (13, 7, 'cori-1', 'codec', '{"talker": "cori"}', 'ff591949e94887709d9e4f7730a11b4fd1f13bb54a71e9804d7cb1e5843bc7af', '5a84a414a69cbbe7ad4f8cdda211b061313b1bc962b4be3671a609de963cc412', 'cori-1.flac', 'cori-1-10.flac', '{}', '95949475a6674d158621f9c680b7ad05', false, '{"delay_ms": 0.0, "delay_method": "waveform", "delay_confidence": 0.721, "delay_changes": [], "reference_level_db": -34.72, "degraded_level_db": -35.25, "gain_db": 0.15, "polarity": "normal", "reference_clipping": 0.0, "degraded_clipping": 0.0, "reference_bandwidth_hz": 3969.0, "degraded_bandwidth_hz": 3969.0, "missing_speech": 0.0, "silent": false, "reference_rate": 8000, "degraded_rate": 8000, "reference_seconds": 1.0, "degraded_seconds": 1.0}', '[]', NULL);
INSERT INTO public.items VALUES (16, 8, 'john-1', 'codec', '{"talker": "john"}', 'd691b3bd61ecc8c9179da512bdd14be7699371e7d07bcb9698f3b510ffc5e614', 'c97bd9ed57847f64f095f3e77aa52039111b17b1263b714346744196a74bdbe7', 'john-1.flac', 'john-1-30.flac', '{"align": false}', '0cd437d0a9324f5180dcf35a74392b1d', false, '{"delay_ms": 0.0, "delay_method": "off", "delay_confidence": 0.939, "delay_changes": [], "reference_level_db": -33.15, "degraded_level_db": -33.15, "gain_db": 0.0, "polarity": "normal", "reference_clipping": 0.0, "degraded_clipping": 0.0, "reference_bandwidth_hz": 3969.0, "degraded_bandwidth_hz": 3969.0, "missing_speech": 0.0, "silent": false, "reference_rate": 8000, "degraded_rate": 8000, "reference_seconds": 1.0, "degraded_seconds": 1.0}', '[]', NULL);
INSERT INTO public.items VALUES (15, 8, 'cori-1', 'codec', '{"talker": "cori"}', 'ff591949e94887709d9e4f7730a11b4fd1f13bb54a71e9804d7cb1e5843bc7af', 'd9e6c3425cf394339703dc158678f237fec78df98fca75a84665929c6118ce1a', 'cori-1.flac', 'cori-1-30.flac', '{"align": false}', '0cd437d0a9324f5180dcf35a74392b1d', false, '{"delay_ms": 0.0, "delay_method": "off", "delay_confidence": 0.969, "delay_changes": [], "reference_level_db": -34.72, "degraded_level_db": -34.74, "gain_db": 0.0, "polarity": "normal", "reference_clipping": 0.0, "degraded_clipping": 0.0, "reference_bandwidth_hz": 3969.0, "degraded_bandwidth_hz": 3969.0, "missing_speech": 0.0, "silent": false, "reference_rate": 8000, "degraded_rate": 8000, "reference_seconds": 1.0, "degraded_seconds": 1.0}', '[]', NULL);
INSERT INTO public.items VALUES (31, 11, 'Été 007', NULL, '{}', NULL, NULL, NULL, NULL, NULL, NULL, false, NULL, NULL, NULL);
INSERT INTO public.items VALUES (37, 17, 'cori-1-30', 'codec', '{"talker": "cori"}', 'ff591949e94887709d9e4f7730a11b4fd1f13bb54a71e9804d7cb1e5843bc7af', 'd9e6c3425cf394339703dc158678f237fec78df98fca75a84665929c6118ce1a', 'cori-1.flac', 'cori-1-30.flac', '{}', 'b72745fb458745b195619a22bb1fe269', false, NULL, NULL, NULL);
INSERT INTO public.items VALUES (32, 11, 'posted', NULL, '{}', 'd691b3bd61ecc8c9179da512bdd14be7699371e7d07bcb9698f3b510ffc5e614', '832ed00bc2cb188e56fcd39cbcdb9ae282f19a1d7e03c51a4ff73baa03839f22', 'john-1.flac', 'john-1-10.flac', '{}', NULL, false, '{"delay_ms": 0.0, "delay_method": "waveform", "delay_confidence": 0.618, "delay_changes": [], "reference_level_db": -33.15, "degraded_level_db": -34.26, "gain_db": 0.23, "polarity": "normal", "reference_clipping": 0.0, "degraded_clipping": 0.0, "reference_bandwidth_hz": 3969.0, "degraded_bandwidth_hz": 3969.0, "missing_speech": 0.0, "silent": false, "reference_rate": 8000, "degraded_rate": 8000, "reference_seconds": 1.0, "degraded_seconds": 1.0}', '[]', NULL);
INSERT INTO public.packed_scores VALUES (1, 'snr', 'computed', '["1"]', '\x000000000000f03f0000000000000040b93fe6f6faf83d404a615c41490d3e4000000000000000000000000000000000');
INSERT INTO public.packed_scores VALUES (1, 'lsd', 'computed', '["1"]', '\x000000000000f03f00000000000000403d6b02a49b812f40814126614d0e304000000000000000000000000000000000');
INSERT INTO public.packed_scores VALUES (2, 'snr', 'computed', '["1"]', '\x00000000000008400000000000001040b93fe6f6faf83d404a615c41490d3e4000000000000000000000000000000000');
INSERT INTO public.packed_scores VALUES (2, 'lsd', 'computed', '["1"]', '\x000000000000084000000000000010403d6b02a49b812f40814126614d0e304000000000000000000000000000000000');
INSERT INTO public.packed_scores VALUES (3, 'snr', 'computed', '["1"]', '\x000000000000144000000000000018406eacf8b26624244076d6d8755503244000000000000000000000000000000000');
INSERT INTO public.packed_scores VALUES (3, 'lsd', 'computed', '["1"]', '\x00000000000014400000000000001840ef77dadfd86a3c409172064766533b4000000000000000000000000000000000');
INSERT INTO public.packed_scores VALUES (4, 'snr', 'computed', '["1"]', '\x0000000000001c4000000000000020406eacf8b26624244076d6d8755503244000000000000000000000000000000000');
INSERT INTO public.packed_scores VALUES (4, 'lsd', 'computed', '["1"]', '\x0000000000001c400000000000002040ef77dadfd86a3c409172064766533b4000000000000000000000000000000000');
INSERT INTO public.packed_scores VALUES (5, 'snr', 'computed', '["1"]', '\x00000000000022400000000000002440b93fe6f6faf83d404a615c41490d3e4000000000000000000000000000000000');
INSERT INTO public.packed_scores VALUES (5, 'lsd', 'computed', '["1"]', '\x000000000000224000000000000024403d6b02a49b812f40814126614d0e304000000000000000000000000000000000');
INSERT INTO public.packed_scores VALUES (6, 'snr', 'computed', '["1"]', '\x00000000000026400000000000002840b93fe6f6faf83d404a615c41490d3e4000000000000000000000000000000000');
INSERT INTO public.packed_scores VALUES (6, 'lsd', 'computed', '["1"]', '\x000000000000264000000000000028403d6b02a49b812f40814126614d0e304000000000000000000000000000000000');
INSERT INTO public.packed_scores VALUES (7, 'snr', 'computed', '["1"]', '\x0000000000002a400000000000002c406eacf8b26624244076d6d8755503244000000000000000000000000000000000');
INSERT INTO public.packed_scores VALUES (7, 'lsd', 'computed', '["1"]', '\x0000000000002a400000000000002c40ef77dadfd86a3c409172064766533b4000000000000000000000000000000000');
INSERT INTO public.packed_scores VALUES (8, 'snr', 'computed', '["1"]', '\x0000000000002e400000000000003040b93fe6f6faf83d404a615c41490d3e4000000000000000000000000000000000');
INSERT INTO public.packed_scores VALUES (8, 'lsd', 'computed', '["1"]', '\x0000000000002e4000000000000030403d6b02a49b812f40814126614d0e304000000000000000000000000000000000');
INSERT INTO public.packed_scores VALUES (9, 'snr', 'computed', '["1"]', '\x000000000000314000000000000032406eacf8b2662424404a615c41490d3e4000000000000000000000000000000000');
INSERT INTO public.packed_scores VALUES (9, 'lsd', 'computed', '["1"]', '\x00000000000031400000000000003240ef77dadfd86a3c40814126614d0e304000000000000000000000000000000000');
INSERT INTO public.packed_scores VALUES (11, 'polqa_nb', 'computed', '["1"]', '\x0000000000003340000000000000f87f0000000000000000');
INSERT INTO public.packed_scores VALUES (11, 'outside', 'imported', '[""]', '\x000000000000354000000000000036400000000000003740000000000000384000000000000039400000000000003a400000000000003b400000000000003c400000000000003d400000000000003e40000000000000f03f9a9999999999f13f0000000000000040cdcccccccccc00400000000000000840cdcccccccccc084000000000000010406666666666661040000000000000144066666666666614400000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000');
INSERT INTO public.pins VALUES ('opus', 1, false, 'daa74f1347464d3785343dcc22c2d94d', '5aa30d86e9127e3100a205be7deb3e0cb1aada4465493c0d7314a32a57647222');
INSERT INTO public.pins VALUES ('opus', 2, true, '5f63bc2d7f44496487e9a571bdef76e0', '5aa30d86e9127e3100a205be7deb3e0cb1aada4465493c0d7314a32a57647222');
INSERT INTO public.predictors VALUES ('mine', 1, '2027-01-02 12:56:24.134783+00', '{"scale": "acr", "terms": [{"measure": "outside", "weight": 0.7490636704119851, "domain": [1.0, 5.1]}], "mapping": {"kind": "linear", "coefficients": [0.6584269662921334, 1.2000000000000006], "domain": [0.7490636704119851, 3.8202247191011236]}, "margin": 0.4623638821283071, "validation": {"items": 10, "left_out": 3, "groups": 5, "predictor": {"pearson": 0.9936772869134771, "rmse": 0.18457772087790972, "rmse_ci": [0.1191478238735816, 0.44425396179441906]}, "best_single_measure": "outside", "best_single": {"pearson": 0.9936772869134771, "rmse": 0.18457772087790972, "rmse_ci": [0.1191478238735816, 0.44425396179441906]}, "rmse_of_mean": 1.6007810593582121, "p_better": null, "is_better": false, "verdict": "No better than outside alone, as far as this test can show: rmse 0.185 against 0.185 on groups left out."}, "study": "listening", "selection": {"scale": "acr", "panel": "lab", "where": [], "screening": "none", "hidden_reference": null, "remove_bias": false}, "group_by": "condition", "inputs": {"outside": {"measure": "outside", "version": null}}}');
INSERT INTO public.predictors VALUES ('mine', 2, '2027-01-02 12:56:24.14851+00', '{"scale": "acr", "terms": [{"measure": "outside", "weight": 0.7490636704119851, "domain": [1.0, 5.1]}], "mapping": {"kind": "linear", "coefficients": [0.6584269662921334, 1.2000000000000006], "domain": [0.7490636704119851, 3.8202247191011236]}, "margin": 0.4623638821283071, "validation": {"items": 10, "left_out": 3, "groups": 5, "predictor": {"pearson": 0.9936772869134771, "rmse": 0.18457772087790972, "rmse_ci": [0.1191478238735816, 0.44425396179441906]}, "best_single_measure": "outside", "best_single": {"pearson": 0.9936772869134771, "rmse": 0.18457772087790972, "rmse_ci": [0.1191478238735816, 0.44425396179441906]}, "rmse_of_mean": 1.6007810593582121, "p_better": null, "is_better": false, "verdict": "No better than outside alone, as far as this test can show: rmse 0.185 against 0.185 on groups left out."}, "study": "listening", "selection": {"scale": "acr", "panel": "lab", "where": [], "screening": "none", "hidden_reference": null, "remove_bias": false}, "group_by": "condition", "inputs": {"outside": {"measure": "outside", "version": null}}}');
INSERT INTO public.predictors VALUES ('deleted', 1, '2027-01-02 12:56:24.170364+00', NULL);
INSERT INTO public.ratings VALUES (11, 21, 'acr', 'lab', 1.5, 0.7071067811865476, 2, 6.353102368087347, true);
INSERT INTO public.ratings VALUES (11, 21, 'acr', 'crowd', 2, 0, 2, 0, true);
INSERT INTO public.ratings VALUES (11, 22, 'acr', 'lab', 1.5, 0.7071067811865476, 2, 6.353102368087347, true);
INSERT INTO public.ratings VALUES (11, 23, 'acr', 'lab', 2.5, 0.7071067811865476, 2, 6.353102368087347, true);
INSERT INTO public.ratings VALUES (11, 23, 'acr', 'crowd', 3, NULL, 1, NULL, true);
INSERT INTO public.ratings VALUES (11, 24, 'acr', 'lab', 2.5, 0.7071067811865476, 2, 6.353102368087347, true);
INSERT INTO public.ratings VALUES (11, 25, 'acr', 'lab', 3.5, 0.7071067811865476, 2, 6.353102368087347, true);
INSERT INTO public.ratings VALUES (11, 26, 'acr', 'lab', 3.5, 0.7071067811865476, 2, 6.353102368087347, true);
INSERT INTO public.ratings VALUES (11, 27, 'acr', 'lab', 4.5, 0.7071067811865476, 2, 6.353102368087347, true);
INSERT INTO public.ratings VALUES (11, 28, 'acr', 'lab', 4.5, 0.7071067811865476, 2, 6.353102368087347, true);
INSERT INTO public.ratings VALUES (11, 29, 'acr', 'lab', 5, 0, 2, 0, true);
INSERT INTO public.ratings VALUES (11, 30, 'acr', 'lab', 5, 0, 2, 0, true);
INSERT INTO public.ratings VALUES (11, 31, 'sig', '', 4.1, 0.5, 24, 0.21113148325215916, false);
INSERT INTO public.ratings VALUES (11, 31, 'bak', '', 2.2, NULL, NULL, NULL, false);
INSERT INTO public.ratings VALUES (11, 31, 'ovrl', '', 3, NULL, NULL, NULL, false);
INSERT INTO public.ratings VALUES (11, 32, 'acr', '', 2.5, NULL, NULL, NULL, false);
INSERT INTO public.series_policies VALUES ('opus', '[measures.lsd]
margin = 0.15
');
INSERT INTO public.standings VALUES (1, '697ad93bf5321a7b4728064ba9cd2605', 'daa74f1347464d3785343dcc22c2d94d None 0', 'undecided', true, '2027-01-02 12:56:23.118616+00', '{"summary": "Could not judge. There is no earlier, complete study in the series to compare with.", "means": {"lsd": 15.904504393165155, "bandwidth": 3969.0, "level_error": 0.0, "missing_speech": 0.0}, "by_condition": {"codec": {"lsd": 15.904504393165155, "bandwidth": 3969.0, "level_error": 0.0, "missing_speech": 0.0}}, "versions": {"lsd": ["1"]}}');
INSERT INTO public.standings VALUES (2, '697ad93bf5321a7b4728064ba9cd2605', '5f63bc2d7f44496487e9a571bdef76e0 daa74f1347464d3785343dcc22c2d94d 0', 'pass', true, '2027-01-02 12:56:23.118616+00', '{"summary": "Pass. No regression in 2 items.", "means": {"lsd": 15.904504393165155, "bandwidth": 3969.0, "level_error": 0.0, "missing_speech": 0.0}, "by_condition": {"codec": {"lsd": 15.904504393165155, "bandwidth": 3969.0, "level_error": 0.0, "missing_speech": 0.0}}, "versions": {"lsd": ["1"]}}');
INSERT INTO public.standings VALUES (3, '697ad93bf5321a7b4728064ba9cd2605', '531082896cdc46a8a2a680f9bf898f8f 5f63bc2d7f44496487e9a571bdef76e0 0', 'regression', false, '2027-01-02 12:56:23.118616+00', '{"summary": "Regression. lsd on codec: 2 items, such as cori-1, are worse by more than 3.", "means": {"lsd": 27.87157556052739, "bandwidth": 3969.0, "level_error": 0.19, "missing_speech": 0.0}, "by_condition": {"codec": {"lsd": 27.87157556052739, "bandwidth": 3969.0, "level_error": 0.19, "missing_speech": 0.0}}, "versions": {"lsd": ["1"]}}');
INSERT INTO public.standings VALUES (4, '697ad93bf5321a7b4728064ba9cd2605', 'b16ffa8e1e964af6afc57fbf65e1236a 5f63bc2d7f44496487e9a571bdef76e0 0', 'regression', false, '2027-01-02 12:56:23.118616+00', '{"summary": "Regression. lsd on codec: 2 items, such as cori-1, are worse by more than 3.", "means": {"lsd": 27.87157556052739, "bandwidth": 3969.0, "level_error": 0.19, "missing_speech": 0.0}, "by_condition": {"codec": {"lsd": 27.87157556052739, "bandwidth": 3969.0, "level_error": 0.19, "missing_speech": 0.0}}, "versions": {"lsd": ["1"]}}');
INSERT INTO public.studies VALUES (1, 'run-1', 'opus', 'c1', 'main', '2027-01-02 12:56:21.281728+00', 'daa74f1347464d3785343dcc22c2d94d');
INSERT INTO public.studies VALUES (2, 'run-2', 'opus', 'c2', 'main', '2027-01-02 12:56:22.597735+00', '5f63bc2d7f44496487e9a571bdef76e0');
INSERT INTO public.studies VALUES (3, 'run-3', 'opus', 'c3', 'main', '2027-01-02 12:56:22.707315+00', '531082896cdc46a8a2a680f9bf898f8f');
INSERT INTO public.studies VALUES (4, 'pull', 'opus', 'c4', 'feature', '2027-01-02 12:56:22.866589+00', 'b16ffa8e1e964af6afc57fbf65e1236a');
INSERT INTO public.studies VALUES (5, 'restored', 'opus', 'c2', 'main', '2027-01-02 12:56:22.597735+00', '10989da94a7f45a19057ee74f08217bb');
INSERT INTO public.studies VALUES (6, 'night-1', 'nightly', NULL, 'develop', '2027-01-02 12:56:23.20162+00', '86611ce773fb4c25ab322aa635a733f0');
INSERT INTO public.studies VALUES (7, 'night-2', 'nightly', NULL, 'develop', '2027-01-02 12:56:23.299402+00', 'ca0dd4ce658d472b88f44cbb5f643cf7');
INSERT INTO public.studies VALUES (8, 'unaligned', NULL, NULL, NULL, '2027-01-02 12:56:23.395313+00', '263cc89fc8a1434897920433c38b6f17');
INSERT INTO public.studies VALUES (9, 'partial', NULL, NULL, NULL, '2027-01-02 12:56:23.552736+00', '1a9b60ed42684e669a2323a10ab7acef');
INSERT INTO public.studies VALUES (11, 'listening', NULL, NULL, NULL, '2027-01-02 12:56:23.750551+00', '746a36477d0f4cc59c229b39623472d8');
INSERT INTO public.studies VALUES (16, 'unfinished', NULL, NULL, NULL, '2027-01-02 12:56:24.305126+00', '54f52d76d2a04e75942f09df7955808a');
INSERT INTO public.studies VALUES (17, 'cancelled', NULL, NULL, NULL, '2027-01-02 12:56:25.347491+00', '13ad0fa894044237b407c2f4eb6b73cf');
INSERT INTO public.tasks VALUES ('97a9a40c00b642c5a520882e02e06bb2', 2, 'done', NULL);
INSERT INTO public.tasks VALUES ('97a9a40c00b642c5a520882e02e06bb2', 1, 'done', NULL);
INSERT INTO public.tasks VALUES ('89b0842a7d844f0d8e32755a3b2af5df', 4, 'done', NULL);
INSERT INTO public.tasks VALUES ('89b0842a7d844f0d8e32755a3b2af5df', 3, 'done', NULL);
INSERT INTO public.tasks VALUES ('542d414ee41a48eb820ef38c8eac113d', 6, 'done', NULL);
INSERT INTO public.tasks VALUES ('542d414ee41a48eb820ef38c8eac113d', 5, 'done', NULL);
INSERT INTO public.tasks VALUES ('96f1ec3792b344e3b2602c564c893643', 8, 'done', NULL);
INSERT INTO public.tasks VALUES ('96f1ec3792b344e3b2602c564c893643', 7, 'done', NULL);
INSERT INTO public.tasks VALUES ('06e9a67a93144369867a595f33a5c5d1', 11, 'done', NULL);
INSERT INTO public.tasks VALUES ('06e9a67a93144369867a595f33a5c5d1', 12, 'done', NULL);
INSERT INTO public.tasks VALUES ('95949475a6674d158621f9c680b7ad05', 14, 'done', NULL);
INSERT INTO public.tasks VALUES ('95949475a6674d158621f9c680b7ad05', 13, 'done', NULL);
INSERT INTO public.tasks VALUES ('0cd437d0a9324f5180dcf35a74392b1d', 16, 'done', NULL);
INSERT INTO public.tasks VALUES ('0cd437d0a9324f5180dcf35a74392b1d', 15, 'done', NULL);
INSERT INTO public.tasks VALUES ('6ff038580d054e50a8850c75e514e377', 18, 'done', NULL);
INSERT INTO public.tasks VALUES ('6ff038580d054e50a8850c75e514e377', 17, 'cancelled', NULL);
INSERT INTO public.tasks VALUES ('de3a5df2a27b4935a1a6e57d29c94e6d', 17, 'done', NULL);
INSERT INTO public.tasks VALUES ('7ae417f652fd47b595da71908b2e7098', 19, 'failed', NULL);
INSERT INTO public.tasks VALUES ('7ae417f652fd47b595da71908b2e7098', 20, 'failed', NULL);
INSERT INTO public.tasks VALUES ('5bf87ef5d1de48abb6c72d86dfaecd12', 34, 'pending', '09dfb8621d444a909de7d71a5c389781');
INSERT INTO public.tasks VALUES ('5bf87ef5d1de48abb6c72d86dfaecd12', 36, 'pending', '1ea4f43c679e4b37a1209d2d21322fcb');
INSERT INTO public.tasks VALUES ('5bf87ef5d1de48abb6c72d86dfaecd12', 33, 'pending', '128473ae72d448a38d746afd409b7bcf');
INSERT INTO public.tasks VALUES ('5bf87ef5d1de48abb6c72d86dfaecd12', 35, 'pending', '950c94e2ddec41a7ae1f5be3d718a694');
INSERT INTO public.tasks VALUES ('b72745fb458745b195619a22bb1fe269', 37, 'cancelled', NULL);
INSERT INTO public.tokens VALUES ('4b56fdcdaf26caa039d776ff55c8b3d48682088f4e9264fb9417c73390344810', 'from-settings', 'admin', '2027-01-02 12:56:20.022704+00', NULL);
INSERT INTO public.tokens VALUES ('c7b0a7b71fbb3a74a481d270c65d2872841dcfb594d83c293d42e3c27522ee17', 'revoked', 'read', '2027-01-02 12:56:24.279893+00', '2027-01-02 12:56:24.285005+00');
INSERT INTO public.votes VALUES (1, 21, 'acr', 'lab', 'ann', 1, 1);
INSERT INTO public.votes VALUES (2, 21, 'acr', 'lab', 'bo', 2, 1);
INSERT INTO public.votes VALUES (3, 22, 'acr', 'lab', 'ann', 2, 1);
INSERT INTO public.votes VALUES (4, 22, 'acr', 'lab', 'bo', 1, 1);
INSERT INTO public.votes VALUES (5, 23, 'acr', 'lab', 'ann', 2, 1);
INSERT INTO public.votes VALUES (6, 23, 'acr', 'lab', 'bo', 3, 1);
INSERT INTO public.votes VALUES (7, 24, 'acr', 'lab', 'ann', 3, 1);
INSERT INTO public.votes VALUES (8, 24, 'acr', 'lab', 'bo', 2, 1);
INSERT INTO public.votes VALUES (9, 25, 'acr', 'lab', 'ann', 3, 1);
INSERT INTO public.votes VALUES (10, 25, 'acr', 'lab', 'bo', 4, 1);
INSERT INTO public.votes VALUES (11, 26, 'acr', 'lab', 'ann', 4, 1);
INSERT INTO public.votes VALUES (12, 26, 'acr', 'lab', 'bo', 3, 1);
INSERT INTO public.votes VALUES (13, 27, 'acr', 'lab', 'ann', 4, 1);
INSERT INTO public.votes VALUES (14, 27, 'acr', 'lab', 'bo', 5, 1);
INSERT INTO public.votes VALUES (15, 28, 'acr', 'lab', 'ann', 5, 1);
INSERT INTO public.votes VALUES (16, 28, 'acr', 'lab', 'bo', 4, 1);
INSERT INTO public.votes VALUES (17, 29, 'acr', 'lab', 'ann', 5, 1);
INSERT INTO public.votes VALUES (18, 29, 'acr', 'lab', 'bo', 5, 1);
INSERT INTO public.votes VALUES (19, 30, 'acr', 'lab', 'ann', 5, 1);
INSERT INTO public.votes VALUES (20, 30, 'acr', 'lab', 'bo', 5, 1);
INSERT INTO public.votes VALUES (21, 21, 'acr', 'crowd', '', 2, 2);
INSERT INTO public.votes VALUES (22, 21, 'acr', 'crowd', '', 2, 2);
INSERT INTO public.votes VALUES (23, 23, 'acr', 'crowd', '', 3, 2);
INSERT INTO public.workers VALUES ('d398af0fe3134aa68436bb61ef08270f', '["pesq", "pesqc2", "visqol", "wer"]', 1, '2027-01-02 12:56:24.150912+00');
SELECT pg_catalog.setval('public.items_id_seq', 37, true);
SELECT pg_catalog.setval('public.studies_id_seq', 17, true);
SELECT pg_catalog.setval('public.votes_id_seq', 23, true);
ALTER TABLE ONLY dbos.application_versions
    ADD CONSTRAINT application_versions_pkey PRIMARY KEY (version_id);
ALTER TABLE ONLY dbos.application_versions
    ADD CONSTRAINT application_versions_version_name_key UNIQUE (version_name);
ALTER TABLE ONLY dbos.dbos_migrations
    ADD CONSTRAINT dbos_migrations_pkey PRIMARY KEY (version);
ALTER TABLE ONLY dbos.durable_object_state
    ADD CONSTRAINT durable_object_state_pkey PRIMARY KEY (application_name, object_name, object_id, key);
ALTER TABLE ONLY dbos.event_dispatch_kv
    ADD CONSTRAINT event_dispatch_kv_pkey PRIMARY KEY (service_name, workflow_fn_name, key);
ALTER TABLE ONLY dbos.external_objects
    ADD CONSTRAINT external_objects_pkey PRIMARY KEY (store_id, object_key);
ALTER TABLE ONLY dbos.notifications
    ADD CONSTRAINT notifications_pkey PRIMARY KEY (message_uuid);
ALTER TABLE ONLY dbos.operation_outputs
    ADD CONSTRAINT operation_outputs_pkey PRIMARY KEY (workflow_uuid, function_id);
ALTER TABLE ONLY dbos.queues
    ADD CONSTRAINT queues_name_key UNIQUE (name);
ALTER TABLE ONLY dbos.queues
    ADD CONSTRAINT queues_pkey PRIMARY KEY (queue_id);
ALTER TABLE ONLY dbos.streams
    ADD CONSTRAINT streams_pkey PRIMARY KEY (workflow_uuid, key, "offset");
ALTER TABLE ONLY dbos.workflow_events_history
    ADD CONSTRAINT workflow_events_history_pkey PRIMARY KEY (workflow_uuid, function_id, key);
ALTER TABLE ONLY dbos.workflow_events
    ADD CONSTRAINT workflow_events_pkey PRIMARY KEY (workflow_uuid, key);
ALTER TABLE ONLY dbos.workflow_input
    ADD CONSTRAINT workflow_input_pkey PRIMARY KEY (workflow_uuid);
ALTER TABLE ONLY dbos.workflow_output
    ADD CONSTRAINT workflow_output_pkey PRIMARY KEY (workflow_uuid);
ALTER TABLE ONLY dbos.workflow_schedules
    ADD CONSTRAINT workflow_schedules_pkey PRIMARY KEY (schedule_id);
ALTER TABLE ONLY dbos.workflow_schedules
    ADD CONSTRAINT workflow_schedules_schedule_name_key UNIQUE (schedule_name);
ALTER TABLE ONLY dbos.workflow_status
    ADD CONSTRAINT workflow_status_pkey PRIMARY KEY (workflow_uuid);
ALTER TABLE ONLY public.alembic_version
    ADD CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num);
ALTER TABLE ONLY public.audio
    ADD CONSTRAINT pk_audio PRIMARY KEY (sha256);
ALTER TABLE ONLY public.batches
    ADD CONSTRAINT pk_batches PRIMARY KEY (id);
ALTER TABLE ONLY public.cached_pairs
    ADD CONSTRAINT pk_cached_pairs PRIMARY KEY (id);
ALTER TABLE ONLY public.cached_scores
    ADD CONSTRAINT pk_cached_scores PRIMARY KEY (pair_id, measure, digest);
ALTER TABLE ONLY public.evaluations
    ADD CONSTRAINT pk_evaluations PRIMARY KEY (id);
ALTER TABLE ONLY public.item_scores
    ADD CONSTRAINT pk_item_scores PRIMARY KEY (study_id, measure, origin, item_id);
ALTER TABLE ONLY public.items
    ADD CONSTRAINT pk_items PRIMARY KEY (id);
ALTER TABLE ONLY public.packed_scores
    ADD CONSTRAINT pk_packed_scores PRIMARY KEY (study_id, measure, origin);
ALTER TABLE ONLY public.pins
    ADD CONSTRAINT pk_pins PRIMARY KEY (series, study_id);
ALTER TABLE ONLY public.predictors
    ADD CONSTRAINT pk_predictors PRIMARY KEY (name, version);
ALTER TABLE ONLY public.ratings
    ADD CONSTRAINT pk_ratings PRIMARY KEY (study_id, item_id, scale, panel);
ALTER TABLE ONLY public.series_policies
    ADD CONSTRAINT pk_series_policies PRIMARY KEY (series);
ALTER TABLE ONLY public.standings
    ADD CONSTRAINT pk_standings PRIMARY KEY (study_id, policy_digest);
ALTER TABLE ONLY public.studies
    ADD CONSTRAINT pk_studies PRIMARY KEY (id);
ALTER TABLE ONLY public.tasks
    ADD CONSTRAINT pk_tasks PRIMARY KEY (batch_id, item_id);
ALTER TABLE ONLY public.tokens
    ADD CONSTRAINT pk_tokens PRIMARY KEY (sha256);
ALTER TABLE ONLY public.votes
    ADD CONSTRAINT pk_votes PRIMARY KEY (id);
ALTER TABLE ONLY public.workers
    ADD CONSTRAINT pk_workers PRIMARY KEY (id);
ALTER TABLE ONLY public.batches
    ADD CONSTRAINT uq_batches_study_id_digest UNIQUE (study_id, digest);
ALTER TABLE ONLY public.items
    ADD CONSTRAINT uq_items_study_id_name UNIQUE (study_id, name);
ALTER TABLE ONLY public.studies
    ADD CONSTRAINT uq_studies_name UNIQUE (name);
CREATE INDEX idx_application_versions_owner_timestamp ON dbos.application_versions USING btree (application_name, version_timestamp DESC);
CREATE INDEX idx_application_versions_timestamp ON dbos.application_versions USING btree (version_timestamp DESC);
CREATE INDEX idx_external_objects_store_created_at ON dbos.external_objects USING btree (store_id, created_at);
CREATE INDEX idx_operation_outputs_completed_at_function_name_v2 ON dbos.operation_outputs USING btree (completed_at_epoch_ms, function_name) INCLUDE (application_name);
CREATE INDEX idx_operation_outputs_retention ON dbos.operation_outputs USING btree (retention_timestamp);
CREATE INDEX idx_workflow_input_retention ON dbos.workflow_input USING btree (retention_timestamp);
CREATE INDEX idx_workflow_output_retention ON dbos.workflow_output USING btree (retention_timestamp);
CREATE INDEX idx_workflow_status_archive_pending ON dbos.workflow_status USING btree (application_name, completed_at, workflow_uuid) WHERE (archive_pending IS TRUE);
CREATE INDEX idx_workflow_status_attributes ON dbos.workflow_status USING gin (attributes) WHERE (attributes IS NOT NULL);
CREATE INDEX idx_workflow_status_completed_at ON dbos.workflow_status USING btree (completed_at) WHERE (completed_at IS NOT NULL);
CREATE INDEX idx_workflow_status_deadline_v2 ON dbos.workflow_status USING btree (workflow_deadline_epoch_ms) WHERE ((status = ANY (ARRAY['ENQUEUED'::text, 'PENDING'::text, 'DELAYED'::text, 'SUSPENDED'::text])) AND (workflow_deadline_epoch_ms IS NOT NULL));
CREATE INDEX idx_workflow_status_delayed ON dbos.workflow_status USING btree (delay_until_epoch_ms) WHERE (status = 'DELAYED'::text);
CREATE INDEX idx_workflow_status_failed ON dbos.workflow_status USING btree (status, created_at) WHERE (status = ANY (ARRAY['ERROR'::text, 'CANCELLED'::text, 'MAX_RECOVERY_ATTEMPTS_EXCEEDED'::text]));
CREATE INDEX idx_workflow_status_forked_from ON dbos.workflow_status USING btree (forked_from) WHERE (forked_from IS NOT NULL);
CREATE INDEX idx_workflow_status_in_flight_v2 ON dbos.workflow_status USING btree (queue_name, status, priority, created_at) INCLUDE (application_name) WHERE (status = ANY (ARRAY['ENQUEUED'::text, 'PENDING'::text]));
CREATE INDEX idx_workflow_status_object ON dbos.workflow_status USING btree (object_name, created_at) INCLUDE (application_name) WHERE (object_name IS NOT NULL);
CREATE INDEX idx_workflow_status_object_id ON dbos.workflow_status USING btree (object_id, created_at) INCLUDE (application_name) WHERE (object_id IS NOT NULL);
CREATE INDEX idx_workflow_status_parent_workflow_id ON dbos.workflow_status USING btree (parent_workflow_id) WHERE (parent_workflow_id IS NOT NULL);
CREATE INDEX idx_workflow_status_partition_dequeue_v3 ON dbos.workflow_status USING btree (queue_name, status, queue_partition_key, priority, created_at, workflow_uuid) INCLUDE (application_name) WHERE ((status = ANY (ARRAY['ENQUEUED'::text, 'PENDING'::text])) AND (queue_partition_key IS NOT NULL));
CREATE INDEX idx_workflow_status_pending ON dbos.workflow_status USING btree (created_at) WHERE (status = 'PENDING'::text);
CREATE INDEX idx_workflow_status_rate_limited ON dbos.workflow_status USING btree (queue_name, started_at_epoch_ms) WHERE (rate_limited = true);
CREATE INDEX idx_workflow_status_schedule_name ON dbos.workflow_status USING btree (schedule_name) WHERE (schedule_name IS NOT NULL);
CREATE INDEX idx_workflow_status_started_at ON dbos.workflow_status USING btree (started_at_epoch_ms) WHERE (started_at_epoch_ms IS NOT NULL);
CREATE INDEX idx_workflow_status_suspended ON dbos.workflow_status USING btree (delay_until_epoch_ms) WHERE (status = 'SUSPENDED'::text);
CREATE INDEX idx_workflow_topic ON dbos.notifications USING btree (destination_uuid, topic);
CREATE UNIQUE INDEX uq_application_versions_owner_version ON dbos.application_versions USING btree (application_name, version_name) WHERE (application_name IS NOT NULL);
CREATE UNIQUE INDEX uq_application_versions_unclaimed_version ON dbos.application_versions USING btree (version_name) WHERE (application_name IS NULL);
CREATE UNIQUE INDEX uq_workflow_status_dedup_id ON dbos.workflow_status USING btree (queue_name, deduplication_id) WHERE (deduplication_id IS NOT NULL);
CREATE INDEX workflow_status_created_at_index ON dbos.workflow_status USING btree (created_at);
CREATE INDEX ix_cached_pairs_degraded ON public.cached_pairs USING btree (degraded);
CREATE INDEX ix_cached_pairs_reference ON public.cached_pairs USING btree (reference);
CREATE INDEX ix_evaluations_degraded ON public.evaluations USING btree (degraded);
CREATE INDEX ix_evaluations_item_id ON public.evaluations USING btree (item_id);
CREATE INDEX ix_evaluations_reference ON public.evaluations USING btree (reference);
CREATE INDEX ix_item_scores_item_id ON public.item_scores USING btree (item_id);
CREATE INDEX ix_items_degraded ON public.items USING btree (degraded);
CREATE INDEX ix_items_reference ON public.items USING btree (reference);
CREATE INDEX ix_items_study_id ON public.items USING btree (study_id);
CREATE INDEX ix_pins_study_id ON public.pins USING btree (study_id);
CREATE INDEX ix_ratings_item_id ON public.ratings USING btree (item_id);
CREATE INDEX ix_studies_series ON public.studies USING btree (series);
CREATE INDEX ix_tasks_item_id ON public.tasks USING btree (item_id);
CREATE INDEX ix_tasks_job ON public.tasks USING btree (job);
CREATE INDEX ix_tasks_state_batch_id ON public.tasks USING btree (state, batch_id);
CREATE INDEX ix_votes_item_id ON public.votes USING btree (item_id);
ALTER TABLE ONLY dbos.notifications
    ADD CONSTRAINT notifications_destination_uuid_fkey FOREIGN KEY (destination_uuid) REFERENCES dbos.workflow_status(workflow_uuid) ON UPDATE CASCADE ON DELETE CASCADE;
ALTER TABLE ONLY dbos.streams
    ADD CONSTRAINT streams_workflow_uuid_fkey FOREIGN KEY (workflow_uuid) REFERENCES dbos.workflow_status(workflow_uuid) ON UPDATE CASCADE ON DELETE CASCADE;
ALTER TABLE ONLY dbos.workflow_events_history
    ADD CONSTRAINT workflow_events_history_workflow_uuid_fkey FOREIGN KEY (workflow_uuid) REFERENCES dbos.workflow_status(workflow_uuid) ON UPDATE CASCADE ON DELETE CASCADE;
ALTER TABLE ONLY dbos.workflow_events
    ADD CONSTRAINT workflow_events_workflow_uuid_fkey FOREIGN KEY (workflow_uuid) REFERENCES dbos.workflow_status(workflow_uuid) ON UPDATE CASCADE ON DELETE CASCADE;
ALTER TABLE ONLY public.batches
    ADD CONSTRAINT fk_batches_study_id FOREIGN KEY (study_id) REFERENCES public.studies(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.cached_pairs
    ADD CONSTRAINT fk_cached_pairs_degraded FOREIGN KEY (degraded) REFERENCES public.audio(sha256) ON DELETE CASCADE;
ALTER TABLE ONLY public.cached_pairs
    ADD CONSTRAINT fk_cached_pairs_reference FOREIGN KEY (reference) REFERENCES public.audio(sha256) ON DELETE CASCADE;
ALTER TABLE ONLY public.cached_scores
    ADD CONSTRAINT fk_cached_scores_pair_id FOREIGN KEY (pair_id) REFERENCES public.cached_pairs(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.evaluations
    ADD CONSTRAINT fk_evaluations_degraded FOREIGN KEY (degraded) REFERENCES public.audio(sha256);
ALTER TABLE ONLY public.evaluations
    ADD CONSTRAINT fk_evaluations_item_id FOREIGN KEY (item_id) REFERENCES public.items(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.evaluations
    ADD CONSTRAINT fk_evaluations_reference FOREIGN KEY (reference) REFERENCES public.audio(sha256);
ALTER TABLE ONLY public.item_scores
    ADD CONSTRAINT fk_item_scores_item_id FOREIGN KEY (item_id) REFERENCES public.items(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.item_scores
    ADD CONSTRAINT fk_item_scores_study_id FOREIGN KEY (study_id) REFERENCES public.studies(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.items
    ADD CONSTRAINT fk_items_degraded FOREIGN KEY (degraded) REFERENCES public.audio(sha256);
ALTER TABLE ONLY public.items
    ADD CONSTRAINT fk_items_reference FOREIGN KEY (reference) REFERENCES public.audio(sha256);
ALTER TABLE ONLY public.items
    ADD CONSTRAINT fk_items_study_id FOREIGN KEY (study_id) REFERENCES public.studies(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.packed_scores
    ADD CONSTRAINT fk_packed_scores_study_id FOREIGN KEY (study_id) REFERENCES public.studies(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.pins
    ADD CONSTRAINT fk_pins_study_id FOREIGN KEY (study_id) REFERENCES public.studies(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.ratings
    ADD CONSTRAINT fk_ratings_item_id FOREIGN KEY (item_id) REFERENCES public.items(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.ratings
    ADD CONSTRAINT fk_ratings_study_id FOREIGN KEY (study_id) REFERENCES public.studies(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.standings
    ADD CONSTRAINT fk_standings_study_id FOREIGN KEY (study_id) REFERENCES public.studies(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.tasks
    ADD CONSTRAINT fk_tasks_batch_id FOREIGN KEY (batch_id) REFERENCES public.batches(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.tasks
    ADD CONSTRAINT fk_tasks_item_id FOREIGN KEY (item_id) REFERENCES public.items(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.votes
    ADD CONSTRAINT fk_votes_item_id FOREIGN KEY (item_id) REFERENCES public.items(id) ON DELETE CASCADE;
