BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0001');
CREATE TABLE application_versions (
    version_id TEXT NOT NULL PRIMARY KEY,
    version_name TEXT NOT NULL UNIQUE,
    version_timestamp INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    created_at INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000)
, "application_name" TEXT DEFAULT NULL);
INSERT INTO "application_versions" VALUES('67507101-ec38-4b28-b66a-46a154e19220','1',1798894587000,1798894587000,'earbench');
CREATE TABLE audio (
	sha256 TEXT NOT NULL, 
	size BIGINT NOT NULL, 
	stored BOOLEAN NOT NULL, 
	touched_at DATETIME NOT NULL, 
	CONSTRAINT pk_audio PRIMARY KEY (sha256)
);
INSERT INTO "audio" VALUES('c97bd9ed57847f64f095f3e77aa52039111b17b1263b714346744196a74bdbe7',9003,1,'2027-01-02 12:56:29.774224');
INSERT INTO "audio" VALUES('d691b3bd61ecc8c9179da512bdd14be7699371e7d07bcb9698f3b510ffc5e614',7365,1,'2027-01-02 12:56:29.774224');
INSERT INTO "audio" VALUES('d9e6c3425cf394339703dc158678f237fec78df98fca75a84665929c6118ce1a',8526,1,'2027-01-02 12:56:30.798651');
INSERT INTO "audio" VALUES('ff591949e94887709d9e4f7730a11b4fd1f13bb54a71e9804d7cb1e5843bc7af',6939,1,'2027-01-02 12:56:30.798651');
INSERT INTO "audio" VALUES('5a84a414a69cbbe7ad4f8cdda211b061313b1bc962b4be3671a609de963cc412',10180,1,'2027-01-02 12:56:29.774224');
INSERT INTO "audio" VALUES('832ed00bc2cb188e56fcd39cbcdb9ae282f19a1d7e03c51a4ff73baa03839f22',10475,1,'2027-01-02 12:56:29.774224');
INSERT INTO "audio" VALUES('88358fdab9c1851bd949a002346242973473259ffbcd57cf8d5ed556dfc902f8',18,1,'2027-01-02 12:56:29.532355');
INSERT INTO "audio" VALUES('b44783149b68f7cb4e6c854ab1ec5f8e0bc7f11973bb00c7de3bc59c0c638af8',23,1,'2027-01-02 12:56:29.745691');
CREATE TABLE batches (
	id TEXT NOT NULL, 
	study_id INTEGER NOT NULL, 
	digest TEXT NOT NULL, 
	measures JSON, 
	created_at DATETIME NOT NULL, 
	CONSTRAINT pk_batches PRIMARY KEY (id), 
	CONSTRAINT fk_batches_study_id FOREIGN KEY(study_id) REFERENCES studies (id) ON DELETE CASCADE, 
	CONSTRAINT uq_batches_study_id_digest UNIQUE (study_id, digest)
);
INSERT INTO "batches" VALUES('25c66b9ae1f6461bb63a59a6f480e9bc',1,'9bae1bf63fd28b2f830b1b5f3f35049e03051b6d37b406159f05b6f185bc75bc','["lsd", "snr"]','2027-01-02 12:56:27.489736');
INSERT INTO "batches" VALUES('84a32e6d15794c46b113433b0f92a940',2,'2ef3d428b78405bdff94dede53f8f5c94e76b64832593c67781c4cd91fcddefe','["lsd", "snr"]','2027-01-02 12:56:28.784167');
INSERT INTO "batches" VALUES('15b91e2505ef4d08ab83aeef6d8e18b6',3,'679d586d2e6716cf1a554edabfbc697e89f0edb72c81ce60f574915cdaec844e','["lsd", "snr"]','2027-01-02 12:56:28.870849');
INSERT INTO "batches" VALUES('7e4386b60ca34d9b909f24172b4666a3',4,'8c31693d531759e780d9b63b96ef5835cdfe6cd4d078f31500b4cf1313eb6b8d','["lsd", "snr"]','2027-01-02 12:56:28.947790');
INSERT INTO "batches" VALUES('60b1a30b46ed42c3bbeef3bdc4b45ccf',6,'c59d188f17224fba0c09e967e4569d2fdceec60a19d2830e0e6eef135557b253','["lsd", "snr"]','2027-01-02 12:56:29.145593');
INSERT INTO "batches" VALUES('bd528eda7dbc46e2a6e39e93cb275e97',7,'a583d70b3e82e3b0fbd7dac3f3cd830c6efdaca7ff15134611e2bd6d7754722b','["lsd", "snr"]','2027-01-02 12:56:29.221879');
INSERT INTO "batches" VALUES('652e2076c3754903b808bf8babaa6bbd',8,'fca65f3742ab907d3fb01c997759fd07ec8f5fa5a34a03e167d0a839ba55429b','["lsd", "snr"]','2027-01-02 12:56:29.295785');
INSERT INTO "batches" VALUES('17e551dce76b4be2b08e3de76797f754',9,'5a78e520663a9c996de02b532c7906d7c17ca8c5d0a2c0d7759faf757cbfeeda','["lsd", "snr"]','2027-01-02 12:56:29.372007');
INSERT INTO "batches" VALUES('8cfc926da45743ceabf97d1ea36239d1',9,'e5615a68fb065894530a3028d8846e9f6f0c88cefa760cdbe1640a1dd47f4252','["lsd", "snr"]','2027-01-02 12:56:29.451685');
INSERT INTO "batches" VALUES('68391781c3e84cf8a5ac57eaabfcef16',10,'a4b6de97ee9b055424ae152c0d26dd99759b1fa53cdd21af92a43cfbdf6fbe9d','["lsd", "snr", "polqa_nb"]','2027-01-02 12:56:29.534526');
INSERT INTO "batches" VALUES('f84dbd2805f64cf6bf76ff5bdb4db07c',11,'80081d4e29c392b6c128815714680a21d8eee3fe4273d566e8b2d982d979c450','["snr", "seg_snr"]','2027-01-02 12:56:29.776662');
INSERT INTO "batches" VALUES('07c3ff7ba00a4aac8d2363c27afa4c97',12,'75ac10d49f86a75c3a5afe82a4f83178c7bf0ac4eb078cb02e85a6c32698c47a','["seg_snr"]','2027-01-02 12:56:30.800707');
CREATE TABLE cached_pairs (
	id TEXT NOT NULL, 
	reference TEXT NOT NULL, 
	degraded TEXT NOT NULL, 
	reference_rate INTEGER NOT NULL, 
	diagnostics JSON NOT NULL, 
	warnings JSON NOT NULL, 
	CONSTRAINT pk_cached_pairs PRIMARY KEY (id), 
	CONSTRAINT fk_cached_pairs_degraded FOREIGN KEY(degraded) REFERENCES audio (sha256) ON DELETE CASCADE, 
	CONSTRAINT fk_cached_pairs_reference FOREIGN KEY(reference) REFERENCES audio (sha256) ON DELETE CASCADE
);
INSERT INTO "cached_pairs" VALUES('a2ad279a0b90bca6675c63a1306425d4','ff591949e94887709d9e4f7730a11b4fd1f13bb54a71e9804d7cb1e5843bc7af','d9e6c3425cf394339703dc158678f237fec78df98fca75a84665929c6118ce1a',8000,'{"delay_ms": 0.0, "delay_method": "waveform", "delay_confidence": 0.969, "delay_changes": [], "reference_level_db": -34.72, "degraded_level_db": -34.74, "gain_db": 0.0, "polarity": "normal", "reference_clipping": 0.0, "degraded_clipping": 0.0, "reference_bandwidth_hz": 3969.0, "degraded_bandwidth_hz": 3969.0, "missing_speech": 0.0, "silent": false, "reference_rate": 8000, "degraded_rate": 8000, "reference_seconds": 1.0, "degraded_seconds": 1.0}','[]');
INSERT INTO "cached_pairs" VALUES('81a500d77f600949118f6c180bb8a716','d691b3bd61ecc8c9179da512bdd14be7699371e7d07bcb9698f3b510ffc5e614','c97bd9ed57847f64f095f3e77aa52039111b17b1263b714346744196a74bdbe7',8000,'{"delay_ms": 0.0, "delay_method": "waveform", "delay_confidence": 0.939, "delay_changes": [], "reference_level_db": -33.15, "degraded_level_db": -33.15, "gain_db": 0.0, "polarity": "normal", "reference_clipping": 0.0, "degraded_clipping": 0.0, "reference_bandwidth_hz": 3969.0, "degraded_bandwidth_hz": 3969.0, "missing_speech": 0.0, "silent": false, "reference_rate": 8000, "degraded_rate": 8000, "reference_seconds": 1.0, "degraded_seconds": 1.0}','[]');
INSERT INTO "cached_pairs" VALUES('74cacb523a0b7e542bdab7003f0207b2','ff591949e94887709d9e4f7730a11b4fd1f13bb54a71e9804d7cb1e5843bc7af','5a84a414a69cbbe7ad4f8cdda211b061313b1bc962b4be3671a609de963cc412',8000,'{"delay_ms": 0.0, "delay_method": "waveform", "delay_confidence": 0.721, "delay_changes": [], "reference_level_db": -34.72, "degraded_level_db": -35.25, "gain_db": 0.15, "polarity": "normal", "reference_clipping": 0.0, "degraded_clipping": 0.0, "reference_bandwidth_hz": 3969.0, "degraded_bandwidth_hz": 3969.0, "missing_speech": 0.0, "silent": false, "reference_rate": 8000, "degraded_rate": 8000, "reference_seconds": 1.0, "degraded_seconds": 1.0}','[]');
INSERT INTO "cached_pairs" VALUES('c1d0b08bf3d1a5ba30ecb2177e826b9d','d691b3bd61ecc8c9179da512bdd14be7699371e7d07bcb9698f3b510ffc5e614','832ed00bc2cb188e56fcd39cbcdb9ae282f19a1d7e03c51a4ff73baa03839f22',8000,'{"delay_ms": 0.0, "delay_method": "waveform", "delay_confidence": 0.618, "delay_changes": [], "reference_level_db": -33.15, "degraded_level_db": -34.26, "gain_db": 0.23, "polarity": "normal", "reference_clipping": 0.0, "degraded_clipping": 0.0, "reference_bandwidth_hz": 3969.0, "degraded_bandwidth_hz": 3969.0, "missing_speech": 0.0, "silent": false, "reference_rate": 8000, "degraded_rate": 8000, "reference_seconds": 1.0, "degraded_seconds": 1.0}','[]');
INSERT INTO "cached_pairs" VALUES('7b16a9fcb4565f84c308b8489a0fc3ee','ff591949e94887709d9e4f7730a11b4fd1f13bb54a71e9804d7cb1e5843bc7af','d9e6c3425cf394339703dc158678f237fec78df98fca75a84665929c6118ce1a',8000,'{"delay_ms": 0.0, "delay_method": "off", "delay_confidence": 0.969, "delay_changes": [], "reference_level_db": -34.72, "degraded_level_db": -34.74, "gain_db": 0.0, "polarity": "normal", "reference_clipping": 0.0, "degraded_clipping": 0.0, "reference_bandwidth_hz": 3969.0, "degraded_bandwidth_hz": 3969.0, "missing_speech": 0.0, "silent": false, "reference_rate": 8000, "degraded_rate": 8000, "reference_seconds": 1.0, "degraded_seconds": 1.0}','[]');
INSERT INTO "cached_pairs" VALUES('1c7e59d64966be561b2f99c5e413ae8c','d691b3bd61ecc8c9179da512bdd14be7699371e7d07bcb9698f3b510ffc5e614','c97bd9ed57847f64f095f3e77aa52039111b17b1263b714346744196a74bdbe7',8000,'{"delay_ms": 0.0, "delay_method": "off", "delay_confidence": 0.939, "delay_changes": [], "reference_level_db": -33.15, "degraded_level_db": -33.15, "gain_db": 0.0, "polarity": "normal", "reference_clipping": 0.0, "degraded_clipping": 0.0, "reference_bandwidth_hz": 3969.0, "degraded_bandwidth_hz": 3969.0, "missing_speech": 0.0, "silent": false, "reference_rate": 8000, "degraded_rate": 8000, "reference_seconds": 1.0, "degraded_seconds": 1.0}','[]');
INSERT INTO "cached_pairs" VALUES('db329554071780eae958a56fb77132b1','ff591949e94887709d9e4f7730a11b4fd1f13bb54a71e9804d7cb1e5843bc7af','d9e6c3425cf394339703dc158678f237fec78df98fca75a84665929c6118ce1a',8000,'{"delay_ms": 0.0, "delay_method": "declared", "delay_confidence": 0.969, "delay_changes": [], "reference_level_db": -34.72, "degraded_level_db": -34.74, "gain_db": 0.0, "polarity": "normal", "reference_clipping": 0.0, "degraded_clipping": 0.0, "reference_bandwidth_hz": 3969.0, "degraded_bandwidth_hz": 3969.0, "missing_speech": 0.0, "silent": false, "reference_rate": 8000, "degraded_rate": 8000, "reference_seconds": 1.0, "degraded_seconds": 1.0}','[]');
CREATE TABLE cached_scores (
	pair_id TEXT NOT NULL, 
	measure TEXT NOT NULL, 
	digest TEXT NOT NULL, 
	score JSON NOT NULL, 
	CONSTRAINT pk_cached_scores PRIMARY KEY (pair_id, measure, digest), 
	CONSTRAINT fk_cached_scores_pair_id FOREIGN KEY(pair_id) REFERENCES cached_pairs (id) ON DELETE CASCADE
);
INSERT INTO "cached_scores" VALUES('a2ad279a0b90bca6675c63a1306425d4','lsd','5a5d2ec5bcf1ea8b8fd75593285262f821299092d51e7ea071dc64323896a903','{"value": 15.753140569014812, "error": null, "version": "1", "details": {"band_hz": [0, 4000]}, "warnings": []}');
INSERT INTO "cached_scores" VALUES('a2ad279a0b90bca6675c63a1306425d4','snr','1ae8a2fcab8bb2139583b6bc9ec02fd78e0d1ec3212c0aae1a55e0326f84be22','{"value": 29.972579413617243, "error": null, "version": "1", "details": {"band_hz": [0, 4000]}, "warnings": []}');
INSERT INTO "cached_scores" VALUES('81a500d77f600949118f6c180bb8a716','lsd','5a5d2ec5bcf1ea8b8fd75593285262f821299092d51e7ea071dc64323896a903','{"value": 16.055868217315496, "error": null, "version": "1", "details": {"band_hz": [0, 4000]}, "warnings": []}');
INSERT INTO "cached_scores" VALUES('81a500d77f600949118f6c180bb8a716','snr','1ae8a2fcab8bb2139583b6bc9ec02fd78e0d1ec3212c0aae1a55e0326f84be22','{"value": 30.051899037412376, "error": null, "version": "1", "details": {"band_hz": [0, 4000]}, "warnings": []}');
INSERT INTO "cached_scores" VALUES('74cacb523a0b7e542bdab7003f0207b2','lsd','5a5d2ec5bcf1ea8b8fd75593285262f821299092d51e7ea071dc64323896a903','{"value": 28.417371741139444, "error": null, "version": "1", "details": {"band_hz": [0, 4000]}, "warnings": []}');
INSERT INTO "cached_scores" VALUES('74cacb523a0b7e542bdab7003f0207b2','snr','1ae8a2fcab8bb2139583b6bc9ec02fd78e0d1ec3212c0aae1a55e0326f84be22','{"value": 10.071096032004984, "error": null, "version": "1", "details": {"band_hz": [0, 4000]}, "warnings": []}');
INSERT INTO "cached_scores" VALUES('c1d0b08bf3d1a5ba30ecb2177e826b9d','lsd','5a5d2ec5bcf1ea8b8fd75593285262f821299092d51e7ea071dc64323896a903','{"value": 27.325779379915335, "error": null, "version": "1", "details": {"band_hz": [0, 4000]}, "warnings": []}');
INSERT INTO "cached_scores" VALUES('c1d0b08bf3d1a5ba30ecb2177e826b9d','snr','1ae8a2fcab8bb2139583b6bc9ec02fd78e0d1ec3212c0aae1a55e0326f84be22','{"value": 10.00651138565011, "error": null, "version": "1", "details": {"band_hz": [0, 4000]}, "warnings": []}');
INSERT INTO "cached_scores" VALUES('7b16a9fcb4565f84c308b8489a0fc3ee','lsd','5a5d2ec5bcf1ea8b8fd75593285262f821299092d51e7ea071dc64323896a903','{"value": 15.753140569014812, "error": null, "version": "1", "details": {"band_hz": [0, 4000]}, "warnings": []}');
INSERT INTO "cached_scores" VALUES('7b16a9fcb4565f84c308b8489a0fc3ee','snr','1ae8a2fcab8bb2139583b6bc9ec02fd78e0d1ec3212c0aae1a55e0326f84be22','{"value": 29.972579413617243, "error": null, "version": "1", "details": {"band_hz": [0, 4000]}, "warnings": []}');
INSERT INTO "cached_scores" VALUES('1c7e59d64966be561b2f99c5e413ae8c','lsd','5a5d2ec5bcf1ea8b8fd75593285262f821299092d51e7ea071dc64323896a903','{"value": 16.055868217315496, "error": null, "version": "1", "details": {"band_hz": [0, 4000]}, "warnings": []}');
INSERT INTO "cached_scores" VALUES('1c7e59d64966be561b2f99c5e413ae8c','snr','1ae8a2fcab8bb2139583b6bc9ec02fd78e0d1ec3212c0aae1a55e0326f84be22','{"value": 30.051899037412376, "error": null, "version": "1", "details": {"band_hz": [0, 4000]}, "warnings": []}');
INSERT INTO "cached_scores" VALUES('db329554071780eae958a56fb77132b1','lsd','5a5d2ec5bcf1ea8b8fd75593285262f821299092d51e7ea071dc64323896a903','{"value": 15.753140569014812, "error": null, "version": "1", "details": {"band_hz": [0, 4000]}, "warnings": []}');
INSERT INTO "cached_scores" VALUES('db329554071780eae958a56fb77132b1','snr','1ae8a2fcab8bb2139583b6bc9ec02fd78e0d1ec3212c0aae1a55e0326f84be22','{"value": 29.972579413617243, "error": null, "version": "1", "details": {"band_hz": [0, 4000]}, "warnings": []}');
INSERT INTO "cached_scores" VALUES('c1d0b08bf3d1a5ba30ecb2177e826b9d','si_sdr','61440aa3ce54813a39895457d3030ba945cd3a0cd3a53a9c838897ee7a17d262','{"value": 9.988521267227428, "error": null, "version": "1", "details": {"band_hz": [0, 4000]}, "warnings": []}');
CREATE TABLE dbos_migrations (version INTEGER NOT NULL PRIMARY KEY);
INSERT INTO "dbos_migrations" VALUES(142);
CREATE TABLE "durable_object_state" (
    "application_name" TEXT NOT NULL,
    "object_name" TEXT NOT NULL,
    "object_id" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "value" TEXT NOT NULL,
    "serialization" TEXT,
    "updated_at" INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    PRIMARY KEY ("application_name", "object_name", "object_id", "key")
);
CREATE TABLE evaluations (
	id TEXT NOT NULL, 
	item_id INTEGER, 
	reference TEXT NOT NULL, 
	degraded TEXT NOT NULL, 
	document JSON NOT NULL, 
	CONSTRAINT pk_evaluations PRIMARY KEY (id), 
	CONSTRAINT fk_evaluations_degraded FOREIGN KEY(degraded) REFERENCES audio (sha256), 
	CONSTRAINT fk_evaluations_item_id FOREIGN KEY(item_id) REFERENCES items (id) ON DELETE CASCADE, 
	CONSTRAINT fk_evaluations_reference FOREIGN KEY(reference) REFERENCES audio (sha256)
);
INSERT INTO "evaluations" VALUES('b8f7bcbaef2a41f683780238584fef76',32,'d691b3bd61ecc8c9179da512bdd14be7699371e7d07bcb9698f3b510ffc5e614','832ed00bc2cb188e56fcd39cbcdb9ae282f19a1d7e03c51a4ff73baa03839f22','{"scores": {"lsd": {"value": 27.325779379915335, "error": null, "version": "1", "details": {"band_hz": [0, 4000]}, "warnings": []}, "snr": {"value": 10.00651138565011, "error": null, "version": "1", "details": {"band_hz": [0, 4000]}, "warnings": []}}, "diagnostics": {"delay_ms": 0.0, "delay_method": "waveform", "delay_confidence": 0.618, "delay_changes": [], "reference_level_db": -33.15, "degraded_level_db": -34.26, "gain_db": 0.23, "polarity": "normal", "reference_clipping": 0.0, "degraded_clipping": 0.0, "reference_bandwidth_hz": 3969.0, "degraded_bandwidth_hz": 3969.0, "missing_speech": 0.0, "silent": false, "reference_rate": 8000, "degraded_rate": 8000, "reference_seconds": 1.0, "degraded_seconds": 1.0}, "warnings": [], "id": "b8f7bcbaef2a41f683780238584fef76", "created_at": "2027-01-02T12:56:29.708876Z", "study": "listening", "item": "posted"}');
INSERT INTO "evaluations" VALUES('6eebcafcf8c54985b1707a157e163ea6',NULL,'d691b3bd61ecc8c9179da512bdd14be7699371e7d07bcb9698f3b510ffc5e614','832ed00bc2cb188e56fcd39cbcdb9ae282f19a1d7e03c51a4ff73baa03839f22','{"scores": {"si_sdr": {"value": 9.988521267227428, "error": null, "version": "1", "details": {"band_hz": [0, 4000]}, "warnings": []}}, "diagnostics": {"delay_ms": 0.0, "delay_method": "waveform", "delay_confidence": 0.618, "delay_changes": [], "reference_level_db": -33.15, "degraded_level_db": -34.26, "gain_db": 0.23, "polarity": "normal", "reference_clipping": 0.0, "degraded_clipping": 0.0, "reference_bandwidth_hz": 3969.0, "degraded_bandwidth_hz": 3969.0, "missing_speech": 0.0, "silent": false, "reference_rate": 8000, "degraded_rate": 8000, "reference_seconds": 1.0, "degraded_seconds": 1.0}, "warnings": [], "id": "6eebcafcf8c54985b1707a157e163ea6", "created_at": "2027-01-02T12:56:29.726561Z", "study": null, "item": null}');
CREATE TABLE "external_objects" (
    "object_key" TEXT NOT NULL,
    "store_id" TEXT NOT NULL,
    "workflow_uuid" TEXT NOT NULL,
    "created_at" INTEGER NOT NULL,
    PRIMARY KEY ("store_id", "object_key")
);
CREATE TABLE item_scores (
	study_id INTEGER NOT NULL, 
	measure TEXT NOT NULL, 
	origin TEXT NOT NULL, 
	item_id INTEGER NOT NULL, 
	value DOUBLE, 
	version TEXT, 
	rest JSON, 
	CONSTRAINT pk_item_scores PRIMARY KEY (study_id, measure, origin, item_id), 
	CONSTRAINT fk_item_scores_item_id FOREIGN KEY(item_id) REFERENCES items (id) ON DELETE CASCADE, 
	CONSTRAINT fk_item_scores_study_id FOREIGN KEY(study_id) REFERENCES studies (id) ON DELETE CASCADE
)
 WITHOUT ROWID

;
INSERT INTO "item_scores" VALUES(1,'lsd','computed',1,1.57531405690148123004e+01,'1','{"details": {"band_hz": [0, 4000]}}');
INSERT INTO "item_scores" VALUES(1,'lsd','computed',2,1.60558682173154956274e+01,'1','{"details": {"band_hz": [0, 4000]}}');
INSERT INTO "item_scores" VALUES(1,'snr','computed',1,2.99725794136172432038e+01,'1','{"details": {"band_hz": [0, 4000]}}');
INSERT INTO "item_scores" VALUES(1,'snr','computed',2,3.00518990374123760042e+01,'1','{"details": {"band_hz": [0, 4000]}}');
INSERT INTO "item_scores" VALUES(2,'lsd','computed',3,1.57531405690148123004e+01,'1','{"details": {"band_hz": [0, 4000]}}');
INSERT INTO "item_scores" VALUES(2,'lsd','computed',4,1.60558682173154956274e+01,'1','{"details": {"band_hz": [0, 4000]}}');
INSERT INTO "item_scores" VALUES(2,'snr','computed',3,2.99725794136172432038e+01,'1','{"details": {"band_hz": [0, 4000]}}');
INSERT INTO "item_scores" VALUES(2,'snr','computed',4,3.00518990374123760042e+01,'1','{"details": {"band_hz": [0, 4000]}}');
INSERT INTO "item_scores" VALUES(3,'lsd','computed',5,2.84173717411394441976e+01,'1','{"details": {"band_hz": [0, 4000]}}');
INSERT INTO "item_scores" VALUES(3,'lsd','computed',6,2.73257793799153354537e+01,'1','{"details": {"band_hz": [0, 4000]}}');
INSERT INTO "item_scores" VALUES(3,'snr','computed',5,1.0071096032004984266e+01,'1','{"details": {"band_hz": [0, 4000]}}');
INSERT INTO "item_scores" VALUES(3,'snr','computed',6,1.00065113856501106679e+01,'1','{"details": {"band_hz": [0, 4000]}}');
INSERT INTO "item_scores" VALUES(4,'lsd','computed',7,2.84173717411394441976e+01,'1','{"details": {"band_hz": [0, 4000]}}');
INSERT INTO "item_scores" VALUES(4,'lsd','computed',8,2.73257793799153354537e+01,'1','{"details": {"band_hz": [0, 4000]}}');
INSERT INTO "item_scores" VALUES(4,'snr','computed',7,1.0071096032004984266e+01,'1','{"details": {"band_hz": [0, 4000]}}');
INSERT INTO "item_scores" VALUES(4,'snr','computed',8,1.00065113856501106679e+01,'1','{"details": {"band_hz": [0, 4000]}}');
INSERT INTO "item_scores" VALUES(5,'lsd','computed',9,1.57531405690148123004e+01,'1','{"details": {"band_hz": [0, 4000]}}');
INSERT INTO "item_scores" VALUES(5,'lsd','computed',10,1.60558682173154956274e+01,'1','{"details": {"band_hz": [0, 4000]}}');
INSERT INTO "item_scores" VALUES(5,'snr','computed',9,2.99725794136172432038e+01,'1','{"details": {"band_hz": [0, 4000]}}');
INSERT INTO "item_scores" VALUES(5,'snr','computed',10,3.00518990374123760042e+01,'1','{"details": {"band_hz": [0, 4000]}}');
INSERT INTO "item_scores" VALUES(6,'lsd','computed',11,1.57531405690148123004e+01,'1','{"details": {"band_hz": [0, 4000]}}');
INSERT INTO "item_scores" VALUES(6,'lsd','computed',12,1.60558682173154956274e+01,'1','{"details": {"band_hz": [0, 4000]}}');
INSERT INTO "item_scores" VALUES(6,'snr','computed',11,2.99725794136172432038e+01,'1','{"details": {"band_hz": [0, 4000]}}');
INSERT INTO "item_scores" VALUES(6,'snr','computed',12,3.00518990374123760042e+01,'1','{"details": {"band_hz": [0, 4000]}}');
INSERT INTO "item_scores" VALUES(7,'lsd','computed',13,2.84173717411394441976e+01,'1','{"details": {"band_hz": [0, 4000]}}');
INSERT INTO "item_scores" VALUES(7,'lsd','computed',14,2.73257793799153354537e+01,'1','{"details": {"band_hz": [0, 4000]}}');
INSERT INTO "item_scores" VALUES(7,'snr','computed',13,1.0071096032004984266e+01,'1','{"details": {"band_hz": [0, 4000]}}');
INSERT INTO "item_scores" VALUES(7,'snr','computed',14,1.00065113856501106679e+01,'1','{"details": {"band_hz": [0, 4000]}}');
INSERT INTO "item_scores" VALUES(8,'lsd','computed',15,1.57531405690148123004e+01,'1','{"details": {"band_hz": [0, 4000]}}');
INSERT INTO "item_scores" VALUES(8,'lsd','computed',16,1.60558682173154956274e+01,'1','{"details": {"band_hz": [0, 4000]}}');
INSERT INTO "item_scores" VALUES(8,'snr','computed',15,2.99725794136172432038e+01,'1','{"details": {"band_hz": [0, 4000]}}');
INSERT INTO "item_scores" VALUES(8,'snr','computed',16,3.00518990374123760042e+01,'1','{"details": {"band_hz": [0, 4000]}}');
INSERT INTO "item_scores" VALUES(9,'lsd','computed',17,2.84173717411394441976e+01,'1','{"details": {"band_hz": [0, 4000]}}');
INSERT INTO "item_scores" VALUES(9,'lsd','computed',18,1.60558682173154956274e+01,'1','{"details": {"band_hz": [0, 4000]}}');
INSERT INTO "item_scores" VALUES(9,'snr','computed',17,1.0071096032004984266e+01,'1','{"details": {"band_hz": [0, 4000]}}');
INSERT INTO "item_scores" VALUES(9,'snr','computed',18,3.00518990374123760042e+01,'1','{"details": {"band_hz": [0, 4000]}}');
INSERT INTO "item_scores" VALUES(10,'lsd','computed',19,1.57531405690148123004e+01,'1','{"details": {"band_hz": [0, 4000]}}');
INSERT INTO "item_scores" VALUES(10,'lsd','computed',32,2.73257793799153354537e+01,'1','{"details": {"band_hz": [0, 4000]}}');
INSERT INTO "item_scores" VALUES(10,'outside','imported',21,1.0,NULL,NULL);
INSERT INTO "item_scores" VALUES(10,'outside','imported',22,1.1,NULL,NULL);
INSERT INTO "item_scores" VALUES(10,'outside','imported',23,2.0,NULL,NULL);
INSERT INTO "item_scores" VALUES(10,'outside','imported',24,2.1,NULL,NULL);
INSERT INTO "item_scores" VALUES(10,'outside','imported',25,3.0,NULL,NULL);
INSERT INTO "item_scores" VALUES(10,'outside','imported',26,3.1,NULL,NULL);
INSERT INTO "item_scores" VALUES(10,'outside','imported',27,4.0,NULL,NULL);
INSERT INTO "item_scores" VALUES(10,'outside','imported',28,4.1,NULL,NULL);
INSERT INTO "item_scores" VALUES(10,'outside','imported',29,5.0,NULL,NULL);
INSERT INTO "item_scores" VALUES(10,'outside','imported',30,5.1,NULL,NULL);
INSERT INTO "item_scores" VALUES(10,'polqa_nb','computed',19,NULL,'1','{"error": {"code": "unavailable", "message": "POLQA needs a licensed copy of OPTICOM''s PolqaOem64. Set EARBENCH_POLQA_PROGRAM to its path on the machine that scores."}}');
INSERT INTO "item_scores" VALUES(10,'snr','computed',19,2.99725794136172432038e+01,'1','{"details": {"band_hz": [0, 4000]}}');
INSERT INTO "item_scores" VALUES(10,'snr','computed',32,1.00065113856501106679e+01,'1','{"details": {"band_hz": [0, 4000]}}');
CREATE TABLE items (
	id INTEGER NOT NULL, 
	study_id INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	condition TEXT, 
	tags JSON NOT NULL, 
	reference TEXT, 
	degraded TEXT, 
	reference_name TEXT, 
	degraded_name TEXT, 
	options JSON, 
	submitted_in TEXT, 
	left_behind BOOLEAN NOT NULL, 
	diagnostics JSON, 
	warnings JSON, 
	error JSON, 
	CONSTRAINT pk_items PRIMARY KEY (id), 
	CONSTRAINT fk_items_degraded FOREIGN KEY(degraded) REFERENCES audio (sha256), 
	CONSTRAINT fk_items_reference FOREIGN KEY(reference) REFERENCES audio (sha256), 
	CONSTRAINT fk_items_study_id FOREIGN KEY(study_id) REFERENCES studies (id) ON DELETE CASCADE, 
	CONSTRAINT uq_items_study_id_name UNIQUE (study_id, name)
);
INSERT INTO "items" VALUES(1,1,'cori-1','codec','{"talker": "cori"}','ff591949e94887709d9e4f7730a11b4fd1f13bb54a71e9804d7cb1e5843bc7af','d9e6c3425cf394339703dc158678f237fec78df98fca75a84665929c6118ce1a','cori-1.flac','cori-1-30.flac','{}','25c66b9ae1f6461bb63a59a6f480e9bc',0,'{"delay_ms": 0.0, "delay_method": "waveform", "delay_confidence": 0.969, "delay_changes": [], "reference_level_db": -34.72, "degraded_level_db": -34.74, "gain_db": 0.0, "polarity": "normal", "reference_clipping": 0.0, "degraded_clipping": 0.0, "reference_bandwidth_hz": 3969.0, "degraded_bandwidth_hz": 3969.0, "missing_speech": 0.0, "silent": false, "reference_rate": 8000, "degraded_rate": 8000, "reference_seconds": 1.0, "degraded_seconds": 1.0}','[]',NULL);
INSERT INTO "items" VALUES(2,1,'john-1','codec','{"talker": "john"}','d691b3bd61ecc8c9179da512bdd14be7699371e7d07bcb9698f3b510ffc5e614','c97bd9ed57847f64f095f3e77aa52039111b17b1263b714346744196a74bdbe7','john-1.flac','john-1-30.flac','{}','25c66b9ae1f6461bb63a59a6f480e9bc',0,'{"delay_ms": 0.0, "delay_method": "waveform", "delay_confidence": 0.939, "delay_changes": [], "reference_level_db": -33.15, "degraded_level_db": -33.15, "gain_db": 0.0, "polarity": "normal", "reference_clipping": 0.0, "degraded_clipping": 0.0, "reference_bandwidth_hz": 3969.0, "degraded_bandwidth_hz": 3969.0, "missing_speech": 0.0, "silent": false, "reference_rate": 8000, "degraded_rate": 8000, "reference_seconds": 1.0, "degraded_seconds": 1.0}','[]',NULL);
INSERT INTO "items" VALUES(3,2,'cori-1','codec','{"talker": "cori"}','ff591949e94887709d9e4f7730a11b4fd1f13bb54a71e9804d7cb1e5843bc7af','d9e6c3425cf394339703dc158678f237fec78df98fca75a84665929c6118ce1a','cori-1.flac','cori-1-30.flac','{}','84a32e6d15794c46b113433b0f92a940',0,'{"delay_ms": 0.0, "delay_method": "waveform", "delay_confidence": 0.969, "delay_changes": [], "reference_level_db": -34.72, "degraded_level_db": -34.74, "gain_db": 0.0, "polarity": "normal", "reference_clipping": 0.0, "degraded_clipping": 0.0, "reference_bandwidth_hz": 3969.0, "degraded_bandwidth_hz": 3969.0, "missing_speech": 0.0, "silent": false, "reference_rate": 8000, "degraded_rate": 8000, "reference_seconds": 1.0, "degraded_seconds": 1.0}','[]',NULL);
INSERT INTO "items" VALUES(4,2,'john-1','codec','{"talker": "john"}','d691b3bd61ecc8c9179da512bdd14be7699371e7d07bcb9698f3b510ffc5e614','c97bd9ed57847f64f095f3e77aa52039111b17b1263b714346744196a74bdbe7','john-1.flac','john-1-30.flac','{}','84a32e6d15794c46b113433b0f92a940',0,'{"delay_ms": 0.0, "delay_method": "waveform", "delay_confidence": 0.939, "delay_changes": [], "reference_level_db": -33.15, "degraded_level_db": -33.15, "gain_db": 0.0, "polarity": "normal", "reference_clipping": 0.0, "degraded_clipping": 0.0, "reference_bandwidth_hz": 3969.0, "degraded_bandwidth_hz": 3969.0, "missing_speech": 0.0, "silent": false, "reference_rate": 8000, "degraded_rate": 8000, "reference_seconds": 1.0, "degraded_seconds": 1.0}','[]',NULL);
INSERT INTO "items" VALUES(5,3,'cori-1','codec','{"talker": "cori"}','ff591949e94887709d9e4f7730a11b4fd1f13bb54a71e9804d7cb1e5843bc7af','5a84a414a69cbbe7ad4f8cdda211b061313b1bc962b4be3671a609de963cc412','cori-1.flac','cori-1-10.flac','{}','15b91e2505ef4d08ab83aeef6d8e18b6',0,'{"delay_ms": 0.0, "delay_method": "waveform", "delay_confidence": 0.721, "delay_changes": [], "reference_level_db": -34.72, "degraded_level_db": -35.25, "gain_db": 0.15, "polarity": "normal", "reference_clipping": 0.0, "degraded_clipping": 0.0, "reference_bandwidth_hz": 3969.0, "degraded_bandwidth_hz": 3969.0, "missing_speech": 0.0, "silent": false, "reference_rate": 8000, "degraded_rate": 8000, "reference_seconds": 1.0, "degraded_seconds": 1.0}','[]',NULL);
INSERT INTO "items" VALUES(6,3,'john-1','codec','{"talker": "john"}','d691b3bd61ecc8c9179da512bdd14be7699371e7d07bcb9698f3b510ffc5e614','832ed00bc2cb188e56fcd39cbcdb9ae282f19a1d7e03c51a4ff73baa03839f22','john-1.flac','john-1-10.flac','{}','15b91e2505ef4d08ab83aeef6d8e18b6',0,'{"delay_ms": 0.0, "delay_method": "waveform", "delay_confidence": 0.618, "delay_changes": [], "reference_level_db": -33.15, "degraded_level_db": -34.26, "gain_db": 0.23, "polarity": "normal", "reference_clipping": 0.0, "degraded_clipping": 0.0, "reference_bandwidth_hz": 3969.0, "degraded_bandwidth_hz": 3969.0, "missing_speech": 0.0, "silent": false, "reference_rate": 8000, "degraded_rate": 8000, "reference_seconds": 1.0, "degraded_seconds": 1.0}','[]',NULL);
INSERT INTO "items" VALUES(7,4,'cori-1','codec','{"talker": "cori"}','ff591949e94887709d9e4f7730a11b4fd1f13bb54a71e9804d7cb1e5843bc7af','5a84a414a69cbbe7ad4f8cdda211b061313b1bc962b4be3671a609de963cc412','cori-1.flac','cori-1-10.flac','{}','7e4386b60ca34d9b909f24172b4666a3',0,'{"delay_ms": 0.0, "delay_method": "waveform", "delay_confidence": 0.721, "delay_changes": [], "reference_level_db": -34.72, "degraded_level_db": -35.25, "gain_db": 0.15, "polarity": "normal", "reference_clipping": 0.0, "degraded_clipping": 0.0, "reference_bandwidth_hz": 3969.0, "degraded_bandwidth_hz": 3969.0, "missing_speech": 0.0, "silent": false, "reference_rate": 8000, "degraded_rate": 8000, "reference_seconds": 1.0, "degraded_seconds": 1.0}','[]',NULL);
INSERT INTO "items" VALUES(8,4,'john-1','codec','{"talker": "john"}','d691b3bd61ecc8c9179da512bdd14be7699371e7d07bcb9698f3b510ffc5e614','832ed00bc2cb188e56fcd39cbcdb9ae282f19a1d7e03c51a4ff73baa03839f22','john-1.flac','john-1-10.flac','{}','7e4386b60ca34d9b909f24172b4666a3',0,'{"delay_ms": 0.0, "delay_method": "waveform", "delay_confidence": 0.618, "delay_changes": [], "reference_level_db": -33.15, "degraded_level_db": -34.26, "gain_db": 0.23, "polarity": "normal", "reference_clipping": 0.0, "degraded_clipping": 0.0, "reference_bandwidth_hz": 3969.0, "degraded_bandwidth_hz": 3969.0, "missing_speech": 0.0, "silent": false, "reference_rate": 8000, "degraded_rate": 8000, "reference_seconds": 1.0, "degraded_seconds": 1.0}','[]',NULL);
INSERT INTO "items" VALUES(9,5,'cori-1','codec','{"talker": "cori"}','ff591949e94887709d9e4f7730a11b4fd1f13bb54a71e9804d7cb1e5843bc7af','d9e6c3425cf394339703dc158678f237fec78df98fca75a84665929c6118ce1a','cori-1.flac','cori-1-30.flac','{"align": true, "delay_ms": null, "transcript": null, "channel": null, "raw_rate": null, "raw_encoding": null, "raw_byte_order": null, "lp_band": null, "phone_model": null, "speaker_cepstra": "mel", "speaker_order": 20, "evidence": false}',NULL,0,'{"delay_ms": 0.0, "delay_method": "waveform", "delay_confidence": 0.969, "delay_changes": [], "reference_level_db": -34.72, "degraded_level_db": -34.74, "gain_db": 0.0, "polarity": "normal", "reference_clipping": 0.0, "degraded_clipping": 0.0, "reference_bandwidth_hz": 3969.0, "degraded_bandwidth_hz": 3969.0, "missing_speech": 0.0, "silent": false, "reference_rate": 8000, "degraded_rate": 8000, "reference_seconds": 1.0, "degraded_seconds": 1.0}','[]',NULL);
INSERT INTO "items" VALUES(10,5,'john-1','codec','{"talker": "john"}','d691b3bd61ecc8c9179da512bdd14be7699371e7d07bcb9698f3b510ffc5e614','c97bd9ed57847f64f095f3e77aa52039111b17b1263b714346744196a74bdbe7','john-1.flac','john-1-30.flac','{"align": true, "delay_ms": null, "transcript": null, "channel": null, "raw_rate": null, "raw_encoding": null, "raw_byte_order": null, "lp_band": null, "phone_model": null, "speaker_cepstra": "mel", "speaker_order": 20, "evidence": false}',NULL,0,'{"delay_ms": 0.0, "delay_method": "waveform", "delay_confidence": 0.939, "delay_changes": [], "reference_level_db": -33.15, "degraded_level_db": -33.15, "gain_db": 0.0, "polarity": "normal", "reference_clipping": 0.0, "degraded_clipping": 0.0, "reference_bandwidth_hz": 3969.0, "degraded_bandwidth_hz": 3969.0, "missing_speech": 0.0, "silent": false, "reference_rate": 8000, "degraded_rate": 8000, "reference_seconds": 1.0, "degraded_seconds": 1.0}','[]',NULL);
INSERT INTO "items" VALUES(11,6,'cori-1','codec','{"talker": "cori"}','ff591949e94887709d9e4f7730a11b4fd1f13bb54a71e9804d7cb1e5843bc7af','d9e6c3425cf394339703dc158678f237fec78df98fca75a84665929c6118ce1a','cori-1.flac','cori-1-30.flac','{}','60b1a30b46ed42c3bbeef3bdc4b45ccf',0,'{"delay_ms": 0.0, "delay_method": "waveform", "delay_confidence": 0.969, "delay_changes": [], "reference_level_db": -34.72, "degraded_level_db": -34.74, "gain_db": 0.0, "polarity": "normal", "reference_clipping": 0.0, "degraded_clipping": 0.0, "reference_bandwidth_hz": 3969.0, "degraded_bandwidth_hz": 3969.0, "missing_speech": 0.0, "silent": false, "reference_rate": 8000, "degraded_rate": 8000, "reference_seconds": 1.0, "degraded_seconds": 1.0}','[]',NULL);
INSERT INTO "items" VALUES(12,6,'john-1','codec','{"talker": "john"}','d691b3bd61ecc8c9179da512bdd14be7699371e7d07bcb9698f3b510ffc5e614','c97bd9ed57847f64f095f3e77aa52039111b17b1263b714346744196a74bdbe7','john-1.flac','john-1-30.flac','{}','60b1a30b46ed42c3bbeef3bdc4b45ccf',0,'{"delay_ms": 0.0, "delay_method": "waveform", "delay_confidence": 0.939, "delay_changes": [], "reference_level_db": -33.15, "degraded_level_db": -33.15, "gain_db": 0.0, "polarity": "normal", "reference_clipping": 0.0, "degraded_clipping": 0.0, "reference_bandwidth_hz": 3969.0, "degraded_bandwidth_hz": 3969.0, "missing_speech": 0.0, "silent": false, "reference_rate": 8000, "degraded_rate": 8000, "reference_seconds": 1.0, "degraded_seconds": 1.0}','[]',NULL);
INSERT INTO "items" VALUES(13,7,'cori-1','codec','{"talker": "cori"}','ff591949e94887709d9e4f7730a11b4fd1f13bb54a71e9804d7cb1e5843bc7af','5a84a414a69cbbe7ad4f8cdda211b061313b1bc962b4be3671a609de963cc412','cori-1.flac','cori-1-10.flac','{}','bd528eda7dbc46e2a6e39e93cb275e97',0,'{"delay_ms": 0.0, "delay_method": "waveform", "delay_confidence": 0.721, "delay_changes": [], "reference_level_db": -34.72, "degraded_level_db": -35.25, "gain_db": 0.15, "polarity": "normal", "reference_clipping": 0.0, "degraded_clipping": 0.0, "reference_bandwidth_hz": 3969.0, "degraded_bandwidth_hz": 3969.0, "missing_speech": 0.0, "silent": false, "reference_rate": 8000, "degraded_rate": 8000, "reference_seconds": 1.0, "degraded_seconds": 1.0}','[]',NULL);
INSERT INTO "items" VALUES(14,7,'john-1','codec','{"talker": "john"}','d691b3bd61ecc8c9179da512bdd14be7699371e7d07bcb9698f3b510ffc5e614','832ed00bc2cb188e56fcd39cbcdb9ae282f19a1d7e03c51a4ff73baa03839f22','john-1.flac','john-1-10.flac','{}','bd528eda7dbc46e2a6e39e93cb275e97',0,'{"delay_ms": 0.0, "delay_method": "waveform", "delay_confidence": 0.618, "delay_changes": [], "reference_level_db": -33.15, "degraded_level_db": -34.26, "gain_db": 0.23, "polarity": "normal", "reference_clipping": 0.0, "degraded_clipping": 0.0, "reference_bandwidth_hz": 3969.0, "degraded_bandwidth_hz": 3969.0, "missing_speech": 0.0, "silent": false, "reference_rate": 8000, "degraded_rate": 8000, "reference_seconds": 1.0, "degraded_seconds": 1.0}','[]',NULL);
INSERT INTO "items" VALUES(15,8,'cori-1','codec','{"talker": "cori"}','ff591949e94887709d9e4f7730a11b4fd1f13bb54a71e9804d7cb1e5843bc7af','d9e6c3425cf394339703dc158678f237fec78df98fca75a84665929c6118ce1a','cori-1.flac','cori-1-30.flac','{"align": false}','652e2076c3754903b808bf8babaa6bbd',0,'{"delay_ms": 0.0, "delay_method": "off", "delay_confidence": 0.969, "delay_changes": [], "reference_level_db": -34.72, "degraded_level_db": -34.74, "gain_db": 0.0, "polarity": "normal", "reference_clipping": 0.0, "degraded_clipping": 0.0, "reference_bandwidth_hz": 3969.0, "degraded_bandwidth_hz": 3969.0, "missing_speech": 0.0, "silent": false, "reference_rate": 8000, "degraded_rate": 8000, "reference_seconds": 1.0, "degraded_seconds": 1.0}','[]',NULL);
INSERT INTO "items" VALUES(16,8,'john-1','codec','{"talker": "john"}','d691b3bd61ecc8c9179da512bdd14be7699371e7d07bcb9698f3b510ffc5e614','c97bd9ed57847f64f095f3e77aa52039111b17b1263b714346744196a74bdbe7','john-1.flac','john-1-30.flac','{"align": false}','652e2076c3754903b808bf8babaa6bbd',0,'{"delay_ms": 0.0, "delay_method": "off", "delay_confidence": 0.939, "delay_changes": [], "reference_level_db": -33.15, "degraded_level_db": -33.15, "gain_db": 0.0, "polarity": "normal", "reference_clipping": 0.0, "degraded_clipping": 0.0, "reference_bandwidth_hz": 3969.0, "degraded_bandwidth_hz": 3969.0, "missing_speech": 0.0, "silent": false, "reference_rate": 8000, "degraded_rate": 8000, "reference_seconds": 1.0, "degraded_seconds": 1.0}','[]',NULL);
INSERT INTO "items" VALUES(17,9,'cori-1','codec','{"talker": "cori"}','ff591949e94887709d9e4f7730a11b4fd1f13bb54a71e9804d7cb1e5843bc7af','5a84a414a69cbbe7ad4f8cdda211b061313b1bc962b4be3671a609de963cc412','cori-1.flac','cori-1-10.flac','{}','8cfc926da45743ceabf97d1ea36239d1',0,'{"delay_ms": 0.0, "delay_method": "waveform", "delay_confidence": 0.721, "delay_changes": [], "reference_level_db": -34.72, "degraded_level_db": -35.25, "gain_db": 0.15, "polarity": "normal", "reference_clipping": 0.0, "degraded_clipping": 0.0, "reference_bandwidth_hz": 3969.0, "degraded_bandwidth_hz": 3969.0, "missing_speech": 0.0, "silent": false, "reference_rate": 8000, "degraded_rate": 8000, "reference_seconds": 1.0, "degraded_seconds": 1.0}','[]',NULL);
INSERT INTO "items" VALUES(18,9,'john-1','codec','{"talker": "john"}','d691b3bd61ecc8c9179da512bdd14be7699371e7d07bcb9698f3b510ffc5e614','c97bd9ed57847f64f095f3e77aa52039111b17b1263b714346744196a74bdbe7','john-1.flac','john-1-30.flac','{}','17e551dce76b4be2b08e3de76797f754',1,'{"delay_ms": 0.0, "delay_method": "waveform", "delay_confidence": 0.939, "delay_changes": [], "reference_level_db": -33.15, "degraded_level_db": -33.15, "gain_db": 0.0, "polarity": "normal", "reference_clipping": 0.0, "degraded_clipping": 0.0, "reference_bandwidth_hz": 3969.0, "degraded_bandwidth_hz": 3969.0, "missing_speech": 0.0, "silent": false, "reference_rate": 8000, "degraded_rate": 8000, "reference_seconds": 1.0, "degraded_seconds": 1.0}','[]',NULL);
INSERT INTO "items" VALUES(19,10,'cori-1','codec','{"talker": "cori"}','ff591949e94887709d9e4f7730a11b4fd1f13bb54a71e9804d7cb1e5843bc7af','d9e6c3425cf394339703dc158678f237fec78df98fca75a84665929c6118ce1a','cori-1.flac','cori-1-30.flac','{"delay_ms": 0.0, "transcript": "Words of the reference."}','68391781c3e84cf8a5ac57eaabfcef16',0,'{"delay_ms": 0.0, "delay_method": "declared", "delay_confidence": 0.969, "delay_changes": [], "reference_level_db": -34.72, "degraded_level_db": -34.74, "gain_db": 0.0, "polarity": "normal", "reference_clipping": 0.0, "degraded_clipping": 0.0, "reference_bandwidth_hz": 3969.0, "degraded_bandwidth_hz": 3969.0, "missing_speech": 0.0, "silent": false, "reference_rate": 8000, "degraded_rate": 8000, "reference_seconds": 1.0, "degraded_seconds": 1.0}','[]',NULL);
INSERT INTO "items" VALUES(20,10,'unreadable',NULL,'{}','ff591949e94887709d9e4f7730a11b4fd1f13bb54a71e9804d7cb1e5843bc7af','88358fdab9c1851bd949a002346242973473259ffbcd57cf8d5ed556dfc902f8','cori-1.flac','text.wav','{"delay_ms": 0.0}','68391781c3e84cf8a5ac57eaabfcef16',0,NULL,NULL,'{"code": "unreadable", "message": "text.wav has no audio header (WAV, FLAC, Ogg, MP3, AIFF, SPHERE, CAF or AU). If it is headerless PCM, declare raw_rate, raw_encoding and raw_byte_order."}');
INSERT INTO "items" VALUES(21,10,'c1/t0','c1','{"talker": "t0"}',NULL,NULL,NULL,NULL,NULL,NULL,0,NULL,NULL,NULL);
INSERT INTO "items" VALUES(22,10,'c1/t1','c1','{"talker": "t1"}',NULL,NULL,NULL,NULL,NULL,NULL,0,NULL,NULL,NULL);
INSERT INTO "items" VALUES(23,10,'c2/t0','c2','{"talker": "t0"}',NULL,NULL,NULL,NULL,NULL,NULL,0,NULL,NULL,NULL);
INSERT INTO "items" VALUES(24,10,'c2/t1','c2','{"talker": "t1"}',NULL,NULL,NULL,NULL,NULL,NULL,0,NULL,NULL,NULL);
INSERT INTO "items" VALUES(25,10,'c3/t0','c3','{"talker": "t0"}',NULL,NULL,NULL,NULL,NULL,NULL,0,NULL,NULL,NULL);
INSERT INTO "items" VALUES(26,10,'c3/t1','c3','{"talker": "t1"}',NULL,NULL,NULL,NULL,NULL,NULL,0,NULL,NULL,NULL);
INSERT INTO "items" VALUES(27,10,'c4/t0','c4','{"talker": "t0"}',NULL,NULL,NULL,NULL,NULL,NULL,0,NULL,NULL,NULL);
INSERT INTO "items" VALUES(28,10,'c4/t1','c4','{"talker": "t1"}',NULL,NULL,NULL,NULL,NULL,NULL,0,NULL,NULL,NULL);
INSERT INTO "items" VALUES(29,10,'c5/t0','c5','{"talker": "t0"}',NULL,NULL,NULL,NULL,NULL,NULL,0,NULL,NULL,NULL);
INSERT INTO "items" VALUES(30,10,'c5/t1','c5','{"talker": "t1"}',NULL,NULL,NULL,NULL,NULL,NULL,0,NULL,NULL,NULL);
INSERT INTO "items" VALUES(31,10,'Été 007',NULL,'{}',NULL,NULL,NULL,NULL,NULL,NULL,0,NULL,NULL,NULL);
INSERT INTO "items" VALUES(32,10,'posted',NULL,'{}','d691b3bd61ecc8c9179da512bdd14be7699371e7d07bcb9698f3b510ffc5e614','832ed00bc2cb188e56fcd39cbcdb9ae282f19a1d7e03c51a4ff73baa03839f22','john-1.flac','john-1-10.flac','{}',NULL,0,'{"delay_ms": 0.0, "delay_method": "waveform", "delay_confidence": 0.618, "delay_changes": [], "reference_level_db": -33.15, "degraded_level_db": -34.26, "gain_db": 0.23, "polarity": "normal", "reference_clipping": 0.0, "degraded_clipping": 0.0, "reference_bandwidth_hz": 3969.0, "degraded_bandwidth_hz": 3969.0, "missing_speech": 0.0, "silent": false, "reference_rate": 8000, "degraded_rate": 8000, "reference_seconds": 1.0, "degraded_seconds": 1.0}','[]',NULL);
INSERT INTO "items" VALUES(33,11,'cori-1-30','codec','{"talker": "cori"}','ff591949e94887709d9e4f7730a11b4fd1f13bb54a71e9804d7cb1e5843bc7af','d9e6c3425cf394339703dc158678f237fec78df98fca75a84665929c6118ce1a','cori-1.flac','cori-1-30.flac','{}','f84dbd2805f64cf6bf76ff5bdb4db07c',0,NULL,NULL,NULL);
INSERT INTO "items" VALUES(34,11,'john-1-30','codec','{"talker": "john"}','d691b3bd61ecc8c9179da512bdd14be7699371e7d07bcb9698f3b510ffc5e614','c97bd9ed57847f64f095f3e77aa52039111b17b1263b714346744196a74bdbe7','john-1.flac','john-1-30.flac','{}','f84dbd2805f64cf6bf76ff5bdb4db07c',0,NULL,NULL,NULL);
INSERT INTO "items" VALUES(35,11,'cori-1-10','codec','{"talker": "cori"}','ff591949e94887709d9e4f7730a11b4fd1f13bb54a71e9804d7cb1e5843bc7af','5a84a414a69cbbe7ad4f8cdda211b061313b1bc962b4be3671a609de963cc412','cori-1.flac','cori-1-10.flac','{}','f84dbd2805f64cf6bf76ff5bdb4db07c',0,NULL,NULL,NULL);
INSERT INTO "items" VALUES(36,11,'john-1-10','codec','{"talker": "john"}','d691b3bd61ecc8c9179da512bdd14be7699371e7d07bcb9698f3b510ffc5e614','832ed00bc2cb188e56fcd39cbcdb9ae282f19a1d7e03c51a4ff73baa03839f22','john-1.flac','john-1-10.flac','{}','f84dbd2805f64cf6bf76ff5bdb4db07c',0,NULL,NULL,NULL);
INSERT INTO "items" VALUES(37,12,'cori-1-30','codec','{"talker": "cori"}','ff591949e94887709d9e4f7730a11b4fd1f13bb54a71e9804d7cb1e5843bc7af','d9e6c3425cf394339703dc158678f237fec78df98fca75a84665929c6118ce1a','cori-1.flac','cori-1-30.flac','{}','07c3ff7ba00a4aac8d2363c27afa4c97',0,NULL,NULL,NULL);
CREATE TABLE notifications (
    message_uuid TEXT NOT NULL DEFAULT (hex(randomblob(16))) PRIMARY KEY,
    destination_uuid TEXT NOT NULL,
    topic TEXT,
    message TEXT NOT NULL,
    created_at_epoch_ms INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000), "serialization" TEXT DEFAULT NULL, "consumed" BOOLEAN NOT NULL DEFAULT FALSE, consumed_by_function_id INTEGER,
    FOREIGN KEY (destination_uuid) REFERENCES workflow_status(workflow_uuid) 
        ON UPDATE CASCADE ON DELETE CASCADE
);
CREATE TABLE "operation_outputs" (
    workflow_uuid TEXT NOT NULL,
    function_id INTEGER NOT NULL,
    function_name TEXT NOT NULL DEFAULT '',
    output TEXT,
    error TEXT,
    child_workflow_id TEXT,
    started_at_epoch_ms INTEGER,
    completed_at_epoch_ms INTEGER,
    serialization TEXT,
    application_name TEXT DEFAULT NULL,
    retention_timestamp INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    PRIMARY KEY (workflow_uuid, function_id)
);
CREATE TABLE packed_scores (
	study_id INTEGER NOT NULL, 
	measure TEXT NOT NULL, 
	origin TEXT NOT NULL, 
	versions JSON NOT NULL, 
	content BLOB NOT NULL, 
	CONSTRAINT pk_packed_scores PRIMARY KEY (study_id, measure, origin), 
	CONSTRAINT fk_packed_scores_study_id FOREIGN KEY(study_id) REFERENCES studies (id) ON DELETE CASCADE
);
INSERT INTO "packed_scores" VALUES(1,'snr','computed','["1"]',X'000000000000F03F0000000000000040B93FE6F6FAF83D404A615C41490D3E4000000000000000000000000000000000');
INSERT INTO "packed_scores" VALUES(1,'lsd','computed','["1"]',X'000000000000F03F00000000000000403D6B02A49B812F40814126614D0E304000000000000000000000000000000000');
INSERT INTO "packed_scores" VALUES(2,'snr','computed','["1"]',X'00000000000008400000000000001040B93FE6F6FAF83D404A615C41490D3E4000000000000000000000000000000000');
INSERT INTO "packed_scores" VALUES(2,'lsd','computed','["1"]',X'000000000000084000000000000010403D6B02A49B812F40814126614D0E304000000000000000000000000000000000');
INSERT INTO "packed_scores" VALUES(3,'snr','computed','["1"]',X'000000000000144000000000000018406EACF8B26624244076D6D8755503244000000000000000000000000000000000');
INSERT INTO "packed_scores" VALUES(3,'lsd','computed','["1"]',X'00000000000014400000000000001840EF77DADFD86A3C409172064766533B4000000000000000000000000000000000');
INSERT INTO "packed_scores" VALUES(4,'snr','computed','["1"]',X'0000000000001C4000000000000020406EACF8B26624244076D6D8755503244000000000000000000000000000000000');
INSERT INTO "packed_scores" VALUES(4,'lsd','computed','["1"]',X'0000000000001C400000000000002040EF77DADFD86A3C409172064766533B4000000000000000000000000000000000');
INSERT INTO "packed_scores" VALUES(5,'snr','computed','["1"]',X'00000000000022400000000000002440B93FE6F6FAF83D404A615C41490D3E4000000000000000000000000000000000');
INSERT INTO "packed_scores" VALUES(5,'lsd','computed','["1"]',X'000000000000224000000000000024403D6B02A49B812F40814126614D0E304000000000000000000000000000000000');
INSERT INTO "packed_scores" VALUES(6,'snr','computed','["1"]',X'00000000000026400000000000002840B93FE6F6FAF83D404A615C41490D3E4000000000000000000000000000000000');
INSERT INTO "packed_scores" VALUES(6,'lsd','computed','["1"]',X'000000000000264000000000000028403D6B02A49B812F40814126614D0E304000000000000000000000000000000000');
INSERT INTO "packed_scores" VALUES(7,'snr','computed','["1"]',X'0000000000002A400000000000002C406EACF8B26624244076D6D8755503244000000000000000000000000000000000');
INSERT INTO "packed_scores" VALUES(7,'lsd','computed','["1"]',X'0000000000002A400000000000002C40EF77DADFD86A3C409172064766533B4000000000000000000000000000000000');
INSERT INTO "packed_scores" VALUES(8,'snr','computed','["1"]',X'0000000000002E400000000000003040B93FE6F6FAF83D404A615C41490D3E4000000000000000000000000000000000');
INSERT INTO "packed_scores" VALUES(8,'lsd','computed','["1"]',X'0000000000002E4000000000000030403D6B02A49B812F40814126614D0E304000000000000000000000000000000000');
INSERT INTO "packed_scores" VALUES(9,'snr','computed','["1"]',X'000000000000314000000000000032406EACF8B2662424404A615C41490D3E4000000000000000000000000000000000');
INSERT INTO "packed_scores" VALUES(9,'lsd','computed','["1"]',X'00000000000031400000000000003240EF77DADFD86A3C40814126614D0E304000000000000000000000000000000000');
INSERT INTO "packed_scores" VALUES(10,'polqa_nb','computed','["1"]',X'0000000000003340000000000000F87F0000000000000000');
INSERT INTO "packed_scores" VALUES(10,'outside','imported','[""]',X'000000000000354000000000000036400000000000003740000000000000384000000000000039400000000000003A400000000000003B400000000000003C400000000000003D400000000000003E40000000000000F03F9A9999999999F13F0000000000000040CDCCCCCCCCCC00400000000000000840CDCCCCCCCCCC084000000000000010406666666666661040000000000000144066666666666614400000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000');
CREATE TABLE pins (
	series TEXT NOT NULL, 
	study_id INTEGER NOT NULL, 
	held BOOLEAN NOT NULL, 
	revision TEXT NOT NULL, 
	audio_digest TEXT NOT NULL, 
	CONSTRAINT pk_pins PRIMARY KEY (series, study_id), 
	CONSTRAINT fk_pins_study_id FOREIGN KEY(study_id) REFERENCES studies (id) ON DELETE CASCADE
);
INSERT INTO "pins" VALUES('opus',1,0,'586605599ab24c0987ec63910055cc9e','5aa30d86e9127e3100a205be7deb3e0cb1aada4465493c0d7314a32a57647222');
INSERT INTO "pins" VALUES('opus',2,1,'4854461a6fa8403283b955b0fb11f550','5aa30d86e9127e3100a205be7deb3e0cb1aada4465493c0d7314a32a57647222');
CREATE TABLE predictors (
	name TEXT NOT NULL, 
	version INTEGER NOT NULL, 
	created_at DATETIME NOT NULL, 
	document JSON, 
	CONSTRAINT pk_predictors PRIMARY KEY (name, version)
);
INSERT INTO "predictors" VALUES('mine',1,'2027-01-02 12:56:29.662365','{"scale": "acr", "terms": [{"measure": "outside", "weight": 0.7490636704119851, "domain": [1.0, 5.1]}], "mapping": {"kind": "linear", "coefficients": [0.6584269662921334, 1.2000000000000006], "domain": [0.7490636704119851, 3.8202247191011236]}, "margin": 0.4623638821283071, "validation": {"items": 10, "left_out": 3, "groups": 5, "predictor": {"pearson": 0.9936772869134771, "rmse": 0.18457772087790972, "rmse_ci": [0.1191478238735816, 0.44425396179441906]}, "best_single_measure": "outside", "best_single": {"pearson": 0.9936772869134771, "rmse": 0.18457772087790972, "rmse_ci": [0.1191478238735816, 0.44425396179441906]}, "rmse_of_mean": 1.6007810593582121, "p_better": null, "is_better": false, "verdict": "No better than outside alone, as far as this test can show: rmse 0.185 against 0.185 on groups left out."}, "study": "listening", "selection": {"scale": "acr", "panel": "lab", "where": [], "screening": "none", "hidden_reference": null, "remove_bias": false}, "group_by": "condition", "inputs": {"outside": {"measure": "outside", "version": null}}}');
INSERT INTO "predictors" VALUES('mine',2,'2027-01-02 12:56:29.672939','{"scale": "acr", "terms": [{"measure": "outside", "weight": 0.7490636704119851, "domain": [1.0, 5.1]}], "mapping": {"kind": "linear", "coefficients": [0.6584269662921334, 1.2000000000000006], "domain": [0.7490636704119851, 3.8202247191011236]}, "margin": 0.4623638821283071, "validation": {"items": 10, "left_out": 3, "groups": 5, "predictor": {"pearson": 0.9936772869134771, "rmse": 0.18457772087790972, "rmse_ci": [0.1191478238735816, 0.44425396179441906]}, "best_single_measure": "outside", "best_single": {"pearson": 0.9936772869134771, "rmse": 0.18457772087790972, "rmse_ci": [0.1191478238735816, 0.44425396179441906]}, "rmse_of_mean": 1.6007810593582121, "p_better": null, "is_better": false, "verdict": "No better than outside alone, as far as this test can show: rmse 0.185 against 0.185 on groups left out."}, "study": "listening", "selection": {"scale": "acr", "panel": "lab", "where": [], "screening": "none", "hidden_reference": null, "remove_bias": false}, "group_by": "condition", "inputs": {"outside": {"measure": "outside", "version": null}}}');
INSERT INTO "predictors" VALUES('deleted',1,'2027-01-02 12:56:29.682621',NULL);
CREATE TABLE queues (
    queue_id TEXT PRIMARY KEY DEFAULT (hex(randomblob(16))),
    name TEXT NOT NULL UNIQUE,
    concurrency INTEGER,
    worker_concurrency INTEGER,
    rate_limit_max INTEGER,
    rate_limit_period_sec REAL,
    priority_enabled BOOLEAN NOT NULL DEFAULT FALSE,
    partition_queue BOOLEAN NOT NULL DEFAULT FALSE,
    polling_interval_sec REAL NOT NULL DEFAULT 1.0,
    created_at INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    updated_at INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000)
, "application_name" TEXT DEFAULT NULL, "partition_concurrency" INTEGER DEFAULT NULL, "partition_worker_concurrency" INTEGER DEFAULT NULL, "partition_rate_limit_max" INTEGER DEFAULT NULL, "partition_rate_limit_period_sec" REAL DEFAULT NULL);
INSERT INTO "queues" VALUES('87DC2E81FC1B72A8CCE85C2002146DF3','score',NULL,2,NULL,NULL,1,0,0.2,1798894587000,1798894590795,'earbench',NULL,NULL,NULL,NULL);
CREATE TABLE ratings (
	study_id INTEGER NOT NULL, 
	item_id INTEGER NOT NULL, 
	scale TEXT NOT NULL, 
	panel TEXT NOT NULL, 
	mos DOUBLE NOT NULL, 
	std DOUBLE, 
	votes INTEGER, 
	ci95 DOUBLE, 
	from_votes BOOLEAN NOT NULL, 
	CONSTRAINT pk_ratings PRIMARY KEY (study_id, item_id, scale, panel), 
	CONSTRAINT fk_ratings_item_id FOREIGN KEY(item_id) REFERENCES items (id) ON DELETE CASCADE, 
	CONSTRAINT fk_ratings_study_id FOREIGN KEY(study_id) REFERENCES studies (id) ON DELETE CASCADE
)
 WITHOUT ROWID

;
INSERT INTO "ratings" VALUES(10,21,'acr','crowd',2.0,0.0,2,0.0,1);
INSERT INTO "ratings" VALUES(10,21,'acr','lab',1.5,7.07106781186547572737e-01,2,6.35310236808734707381e+00,1);
INSERT INTO "ratings" VALUES(10,22,'acr','lab',1.5,7.07106781186547572737e-01,2,6.35310236808734707381e+00,1);
INSERT INTO "ratings" VALUES(10,23,'acr','crowd',3.0,NULL,1,NULL,1);
INSERT INTO "ratings" VALUES(10,23,'acr','lab',2.5,7.07106781186547572737e-01,2,6.35310236808734707381e+00,1);
INSERT INTO "ratings" VALUES(10,24,'acr','lab',2.5,7.07106781186547572737e-01,2,6.35310236808734707381e+00,1);
INSERT INTO "ratings" VALUES(10,25,'acr','lab',3.5,7.07106781186547572737e-01,2,6.35310236808734707381e+00,1);
INSERT INTO "ratings" VALUES(10,26,'acr','lab',3.5,7.07106781186547572737e-01,2,6.35310236808734707381e+00,1);
INSERT INTO "ratings" VALUES(10,27,'acr','lab',4.5,7.07106781186547572737e-01,2,6.35310236808734707381e+00,1);
INSERT INTO "ratings" VALUES(10,28,'acr','lab',4.5,7.07106781186547572737e-01,2,6.35310236808734707381e+00,1);
INSERT INTO "ratings" VALUES(10,29,'acr','lab',5.0,0.0,2,0.0,1);
INSERT INTO "ratings" VALUES(10,30,'acr','lab',5.0,0.0,2,0.0,1);
INSERT INTO "ratings" VALUES(10,31,'bak','',2.2,NULL,NULL,NULL,0);
INSERT INTO "ratings" VALUES(10,31,'ovrl','',3.0,NULL,NULL,NULL,0);
INSERT INTO "ratings" VALUES(10,31,'sig','',4.1,0.5,24,2.11131483252159163344e-01,0);
INSERT INTO "ratings" VALUES(10,32,'acr','',2.5,NULL,NULL,NULL,0);
CREATE TABLE series_policies (
	series TEXT NOT NULL, 
	toml TEXT NOT NULL, 
	CONSTRAINT pk_series_policies PRIMARY KEY (series)
);
INSERT INTO "series_policies" VALUES('opus','[measures.lsd]
margin = 0.15
');
CREATE TABLE standings (
	study_id INTEGER NOT NULL, 
	policy_digest TEXT NOT NULL, 
	revisions TEXT NOT NULL, 
	verdict TEXT NOT NULL, 
	is_complete BOOLEAN NOT NULL, 
	judged_at DATETIME NOT NULL, 
	outline JSON NOT NULL, 
	CONSTRAINT pk_standings PRIMARY KEY (study_id, policy_digest), 
	CONSTRAINT fk_standings_study_id FOREIGN KEY(study_id) REFERENCES studies (id) ON DELETE CASCADE
);
INSERT INTO "standings" VALUES(1,'697ad93bf5321a7b4728064ba9cd2605','586605599ab24c0987ec63910055cc9e None 0','undecided',1,'2027-01-02 12:56:29.097459','{"summary": "Could not judge. There is no earlier, complete study in the series to compare with.", "means": {"lsd": 15.904504393165155, "bandwidth": 3969.0, "level_error": 0.0, "missing_speech": 0.0}, "by_condition": {"codec": {"lsd": 15.904504393165155, "bandwidth": 3969.0, "level_error": 0.0, "missing_speech": 0.0}}, "versions": {"lsd": ["1"]}}');
INSERT INTO "standings" VALUES(2,'697ad93bf5321a7b4728064ba9cd2605','4854461a6fa8403283b955b0fb11f550 586605599ab24c0987ec63910055cc9e 0','pass',1,'2027-01-02 12:56:29.097459','{"summary": "Pass. No regression in 2 items.", "means": {"lsd": 15.904504393165155, "bandwidth": 3969.0, "level_error": 0.0, "missing_speech": 0.0}, "by_condition": {"codec": {"lsd": 15.904504393165155, "bandwidth": 3969.0, "level_error": 0.0, "missing_speech": 0.0}}, "versions": {"lsd": ["1"]}}');
INSERT INTO "standings" VALUES(3,'697ad93bf5321a7b4728064ba9cd2605','1367851373a049fa816dd781b6507907 4854461a6fa8403283b955b0fb11f550 0','regression',0,'2027-01-02 12:56:29.097459','{"summary": "Regression. lsd on codec: 2 items, such as cori-1, are worse by more than 3.", "means": {"lsd": 27.87157556052739, "bandwidth": 3969.0, "level_error": 0.19, "missing_speech": 0.0}, "by_condition": {"codec": {"lsd": 27.87157556052739, "bandwidth": 3969.0, "level_error": 0.19, "missing_speech": 0.0}}, "versions": {"lsd": ["1"]}}');
INSERT INTO "standings" VALUES(4,'697ad93bf5321a7b4728064ba9cd2605','16ef658649004863b99768dedb118df0 4854461a6fa8403283b955b0fb11f550 0','regression',0,'2027-01-02 12:56:29.097459','{"summary": "Regression. lsd on codec: 2 items, such as cori-1, are worse by more than 3.", "means": {"lsd": 27.87157556052739, "bandwidth": 3969.0, "level_error": 0.19, "missing_speech": 0.0}, "by_condition": {"codec": {"lsd": 27.87157556052739, "bandwidth": 3969.0, "level_error": 0.19, "missing_speech": 0.0}}, "versions": {"lsd": ["1"]}}');
CREATE TABLE streams (
    workflow_uuid TEXT NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL,
    "offset" INTEGER NOT NULL, function_id INTEGER NOT NULL DEFAULT 0, "serialization" TEXT DEFAULT NULL,
    PRIMARY KEY (workflow_uuid, key, "offset"),
    FOREIGN KEY (workflow_uuid) REFERENCES workflow_status(workflow_uuid) 
        ON UPDATE CASCADE ON DELETE CASCADE
);
CREATE TABLE studies (
	id INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	series TEXT, 
	"commit" TEXT, 
	branch TEXT, 
	created_at DATETIME NOT NULL, 
	revision TEXT NOT NULL, 
	CONSTRAINT pk_studies PRIMARY KEY (id), 
	CONSTRAINT uq_studies_name UNIQUE (name)
);
INSERT INTO "studies" VALUES(1,'run-1','opus','c1','main','2027-01-02 12:56:27.479390','586605599ab24c0987ec63910055cc9e');
INSERT INTO "studies" VALUES(2,'run-2','opus','c2','main','2027-01-02 12:56:28.780841','4854461a6fa8403283b955b0fb11f550');
INSERT INTO "studies" VALUES(3,'run-3','opus','c3','main','2027-01-02 12:56:28.867706','1367851373a049fa816dd781b6507907');
INSERT INTO "studies" VALUES(4,'pull','opus','c4','feature','2027-01-02 12:56:28.944952','16ef658649004863b99768dedb118df0');
INSERT INTO "studies" VALUES(5,'restored','opus','c2','main','2027-01-02 12:56:28.780841','487fbc33b090407481d0baef848665cd');
INSERT INTO "studies" VALUES(6,'night-1','nightly',NULL,'develop','2027-01-02 12:56:29.142516','0d17cae99bfe43088ed5e7a1df235888');
INSERT INTO "studies" VALUES(7,'night-2','nightly',NULL,'develop','2027-01-02 12:56:29.219130','97a4fd1dae944780ada27a9a9b6ab6c4');
INSERT INTO "studies" VALUES(8,'unaligned',NULL,NULL,NULL,'2027-01-02 12:56:29.293164','d7f31d2409d547dab3ce812c2132c1b1');
INSERT INTO "studies" VALUES(9,'partial',NULL,NULL,NULL,'2027-01-02 12:56:29.369346','3a2aace2d9cb42e6b2a6789253fd10ed');
INSERT INTO "studies" VALUES(10,'listening',NULL,NULL,NULL,'2027-01-02 12:56:29.531616','3ca1b0f856584b379621db104b797f87');
INSERT INTO "studies" VALUES(11,'unfinished',NULL,NULL,NULL,'2027-01-02 12:56:29.772427','60c2762f347649d5a87537a97462d748');
INSERT INTO "studies" VALUES(12,'cancelled',NULL,NULL,NULL,'2027-01-02 12:56:30.797851','5e5dade22e474712835d00823ddcb013');
CREATE TABLE tasks (
	batch_id TEXT NOT NULL, 
	item_id INTEGER NOT NULL, 
	state TEXT NOT NULL, 
	job TEXT, 
	CONSTRAINT pk_tasks PRIMARY KEY (batch_id, item_id), 
	CONSTRAINT fk_tasks_batch_id FOREIGN KEY(batch_id) REFERENCES batches (id) ON DELETE CASCADE, 
	CONSTRAINT fk_tasks_item_id FOREIGN KEY(item_id) REFERENCES items (id) ON DELETE CASCADE
);
INSERT INTO "tasks" VALUES('25c66b9ae1f6461bb63a59a6f480e9bc',1,'done',NULL);
INSERT INTO "tasks" VALUES('25c66b9ae1f6461bb63a59a6f480e9bc',2,'done',NULL);
INSERT INTO "tasks" VALUES('84a32e6d15794c46b113433b0f92a940',3,'done',NULL);
INSERT INTO "tasks" VALUES('84a32e6d15794c46b113433b0f92a940',4,'done',NULL);
INSERT INTO "tasks" VALUES('15b91e2505ef4d08ab83aeef6d8e18b6',5,'done',NULL);
INSERT INTO "tasks" VALUES('15b91e2505ef4d08ab83aeef6d8e18b6',6,'done',NULL);
INSERT INTO "tasks" VALUES('7e4386b60ca34d9b909f24172b4666a3',7,'done',NULL);
INSERT INTO "tasks" VALUES('7e4386b60ca34d9b909f24172b4666a3',8,'done',NULL);
INSERT INTO "tasks" VALUES('60b1a30b46ed42c3bbeef3bdc4b45ccf',11,'done',NULL);
INSERT INTO "tasks" VALUES('60b1a30b46ed42c3bbeef3bdc4b45ccf',12,'done',NULL);
INSERT INTO "tasks" VALUES('bd528eda7dbc46e2a6e39e93cb275e97',13,'done',NULL);
INSERT INTO "tasks" VALUES('bd528eda7dbc46e2a6e39e93cb275e97',14,'done',NULL);
INSERT INTO "tasks" VALUES('652e2076c3754903b808bf8babaa6bbd',15,'done',NULL);
INSERT INTO "tasks" VALUES('652e2076c3754903b808bf8babaa6bbd',16,'done',NULL);
INSERT INTO "tasks" VALUES('17e551dce76b4be2b08e3de76797f754',17,'cancelled',NULL);
INSERT INTO "tasks" VALUES('17e551dce76b4be2b08e3de76797f754',18,'done',NULL);
INSERT INTO "tasks" VALUES('8cfc926da45743ceabf97d1ea36239d1',17,'done',NULL);
INSERT INTO "tasks" VALUES('68391781c3e84cf8a5ac57eaabfcef16',19,'failed',NULL);
INSERT INTO "tasks" VALUES('68391781c3e84cf8a5ac57eaabfcef16',20,'failed',NULL);
INSERT INTO "tasks" VALUES('f84dbd2805f64cf6bf76ff5bdb4db07c',33,'pending','eb7c65a685d94bc8a2542dd575d60235');
INSERT INTO "tasks" VALUES('f84dbd2805f64cf6bf76ff5bdb4db07c',34,'pending','248b49bac9f44dcbaaf0dd78fd11946b');
INSERT INTO "tasks" VALUES('f84dbd2805f64cf6bf76ff5bdb4db07c',35,'pending','f8197e5fd4b449fb859d20fd71e9921d');
INSERT INTO "tasks" VALUES('f84dbd2805f64cf6bf76ff5bdb4db07c',36,'pending','bc2e6257c42648f4b71421b641c400e1');
INSERT INTO "tasks" VALUES('07c3ff7ba00a4aac8d2363c27afa4c97',37,'cancelled',NULL);
CREATE TABLE tokens (
	sha256 TEXT NOT NULL, 
	name TEXT NOT NULL, 
	role TEXT NOT NULL, 
	created_at DATETIME NOT NULL, 
	revoked_at DATETIME, 
	CONSTRAINT pk_tokens PRIMARY KEY (sha256)
);
INSERT INTO "tokens" VALUES('4b56fdcdaf26caa039d776ff55c8b3d48682088f4e9264fb9417c73390344810','from-settings','admin','2027-01-02 12:56:26.945048',NULL);
INSERT INTO "tokens" VALUES('cef32b3ed335ef5ecd225a0d5d9451d4fadd31ee5e0f2856bfad566580187e7d','revoked','read','2027-01-02 12:56:29.753402','2027-01-02 12:56:29.757815');
CREATE TABLE votes (
	id INTEGER NOT NULL, 
	item_id INTEGER NOT NULL, 
	scale TEXT NOT NULL, 
	panel TEXT NOT NULL, 
	listener TEXT NOT NULL, 
	value DOUBLE NOT NULL, 
	delivery INTEGER NOT NULL, 
	CONSTRAINT pk_votes PRIMARY KEY (id), 
	CONSTRAINT fk_votes_item_id FOREIGN KEY(item_id) REFERENCES items (id) ON DELETE CASCADE
);
INSERT INTO "votes" VALUES(1,21,'acr','lab','ann',1.0,1);
INSERT INTO "votes" VALUES(2,21,'acr','lab','bo',2.0,1);
INSERT INTO "votes" VALUES(3,22,'acr','lab','ann',2.0,1);
INSERT INTO "votes" VALUES(4,22,'acr','lab','bo',1.0,1);
INSERT INTO "votes" VALUES(5,23,'acr','lab','ann',2.0,1);
INSERT INTO "votes" VALUES(6,23,'acr','lab','bo',3.0,1);
INSERT INTO "votes" VALUES(7,24,'acr','lab','ann',3.0,1);
INSERT INTO "votes" VALUES(8,24,'acr','lab','bo',2.0,1);
INSERT INTO "votes" VALUES(9,25,'acr','lab','ann',3.0,1);
INSERT INTO "votes" VALUES(10,25,'acr','lab','bo',4.0,1);
INSERT INTO "votes" VALUES(11,26,'acr','lab','ann',4.0,1);
INSERT INTO "votes" VALUES(12,26,'acr','lab','bo',3.0,1);
INSERT INTO "votes" VALUES(13,27,'acr','lab','ann',4.0,1);
INSERT INTO "votes" VALUES(14,27,'acr','lab','bo',5.0,1);
INSERT INTO "votes" VALUES(15,28,'acr','lab','ann',5.0,1);
INSERT INTO "votes" VALUES(16,28,'acr','lab','bo',4.0,1);
INSERT INTO "votes" VALUES(17,29,'acr','lab','ann',5.0,1);
INSERT INTO "votes" VALUES(18,29,'acr','lab','bo',5.0,1);
INSERT INTO "votes" VALUES(19,30,'acr','lab','ann',5.0,1);
INSERT INTO "votes" VALUES(20,30,'acr','lab','bo',5.0,1);
INSERT INTO "votes" VALUES(21,21,'acr','crowd','',2.0,2);
INSERT INTO "votes" VALUES(22,21,'acr','crowd','',2.0,2);
INSERT INTO "votes" VALUES(23,23,'acr','crowd','',3.0,2);
CREATE TABLE workers (
	id TEXT NOT NULL, 
	provides JSON NOT NULL, 
	processes INTEGER NOT NULL, 
	seen_at DATETIME NOT NULL, 
	CONSTRAINT pk_workers PRIMARY KEY (id)
);
INSERT INTO "workers" VALUES('bc64d02f38d84a2a85aa72e7afb4e57b','["pesq", "pesqc2", "visqol", "wer"]',1,'2027-01-02 12:56:30');
CREATE TABLE workflow_events (
    workflow_uuid TEXT NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL, "serialization" TEXT DEFAULT NULL,
    PRIMARY KEY (workflow_uuid, key),
    FOREIGN KEY (workflow_uuid) REFERENCES workflow_status(workflow_uuid) 
        ON UPDATE CASCADE ON DELETE CASCADE
);
CREATE TABLE workflow_events_history (
    workflow_uuid TEXT NOT NULL,
    function_id INTEGER NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL, "serialization" TEXT DEFAULT NULL,
    PRIMARY KEY (workflow_uuid, function_id, key),
    FOREIGN KEY (workflow_uuid) REFERENCES workflow_status(workflow_uuid)
        ON UPDATE CASCADE ON DELETE CASCADE
);
CREATE TABLE workflow_input (
    workflow_uuid TEXT NOT NULL PRIMARY KEY,
    inputs TEXT,
    retention_timestamp INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000)
);
INSERT INTO "workflow_input" VALUES('248b49bac9f44dcbaaf0dd78fd11946b','{"namedArgs":{},"positionalArgs":["248b49bac9f44dcbaaf0dd78fd11946b"]}',1798894589000);
INSERT INTO "workflow_input" VALUES('bc2e6257c42648f4b71421b641c400e1','{"namedArgs":{},"positionalArgs":["bc2e6257c42648f4b71421b641c400e1"]}',1798894589000);
INSERT INTO "workflow_input" VALUES('eb7c65a685d94bc8a2542dd575d60235','{"namedArgs":{},"positionalArgs":["eb7c65a685d94bc8a2542dd575d60235"]}',1798894589000);
INSERT INTO "workflow_input" VALUES('f8197e5fd4b449fb859d20fd71e9921d','{"namedArgs":{},"positionalArgs":["f8197e5fd4b449fb859d20fd71e9921d"]}',1798894589000);
INSERT INTO "workflow_input" VALUES('efcf822da2e3483cb1eb8e7a4688112a','{"namedArgs":{},"positionalArgs":["efcf822da2e3483cb1eb8e7a4688112a"]}',1798894590000);
CREATE TABLE workflow_output (
    workflow_uuid TEXT NOT NULL PRIMARY KEY,
    output TEXT,
    error TEXT,
    retention_timestamp INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000)
);
CREATE TABLE workflow_schedules (
    schedule_id TEXT PRIMARY KEY,
    schedule_name TEXT NOT NULL UNIQUE,
    workflow_name TEXT NOT NULL,
    workflow_class_name TEXT,
    schedule TEXT NOT NULL,
    status TEXT NOT NULL DEFAULT 'ACTIVE',
    context TEXT NOT NULL
, "last_fired_at" TEXT DEFAULT NULL, "automatic_backfill" BOOLEAN NOT NULL DEFAULT FALSE, "cron_timezone" TEXT DEFAULT NULL, "queue_name" TEXT DEFAULT NULL, "application_name" TEXT DEFAULT NULL, "object_name" TEXT DEFAULT NULL, "object_id" TEXT DEFAULT NULL, "queue_partition_key" TEXT DEFAULT NULL);
CREATE TABLE workflow_status (
    workflow_uuid TEXT PRIMARY KEY,
    status TEXT,
    name TEXT,
    authenticated_user TEXT,
    assumed_role TEXT,
    authenticated_roles TEXT,
    request TEXT,
    output TEXT,
    error TEXT,
    executor_id TEXT,
    created_at INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    updated_at INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    application_version TEXT,
    application_id TEXT,
    class_name TEXT DEFAULT NULL,
    config_name TEXT DEFAULT NULL,
    recovery_attempts INTEGER DEFAULT 0,
    queue_name TEXT,
    workflow_timeout_ms INTEGER,
    workflow_deadline_epoch_ms INTEGER,
    inputs TEXT,
    started_at_epoch_ms INTEGER,
    deduplication_id TEXT,
    priority INTEGER NOT NULL DEFAULT 0
, queue_partition_key TEXT, forked_from TEXT, "owner_xid" TEXT DEFAULT NULL, "parent_workflow_id" TEXT DEFAULT NULL, "serialization" TEXT DEFAULT NULL, "delay_until_epoch_ms" BIGINT DEFAULT NULL, "was_forked_from" BOOLEAN NOT NULL DEFAULT FALSE, "rate_limited" BOOLEAN NOT NULL DEFAULT FALSE, "completed_at" BIGINT, "attributes" TEXT, "schedule_name" TEXT, "debounce_deadline_epoch_ms" BIGINT DEFAULT NULL, "is_debounced" BOOLEAN NOT NULL DEFAULT FALSE, "application_name" TEXT DEFAULT NULL, "creator_xid" TEXT DEFAULT NULL, "suspend_key" TEXT DEFAULT NULL, "archive_pending" BOOLEAN DEFAULT NULL, "result_waiter_ids" TEXT DEFAULT NULL, "object_name" TEXT DEFAULT NULL, "object_id" TEXT DEFAULT NULL);
INSERT INTO "workflow_status" VALUES('248b49bac9f44dcbaaf0dd78fd11946b','PENDING','score_job',NULL,NULL,NULL,NULL,NULL,NULL,'bc64d02f38d84a2a85aa72e7afb4e57b',1798894589000,1798894589000,'1',NULL,NULL,NULL,1,'score',NULL,NULL,NULL,1798894589000,NULL,1,NULL,NULL,'a53671f7-1112-47de-bc22-67b0cfd243c1',NULL,'portable_json',NULL,0,0,NULL,'null',NULL,NULL,0,'earbench','9396dd92-685b-445a-a131-0de4d1a75635',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('bc2e6257c42648f4b71421b641c400e1','PENDING','score_job',NULL,NULL,NULL,NULL,NULL,NULL,'bc64d02f38d84a2a85aa72e7afb4e57b',1798894589000,1798894589000,'1',NULL,NULL,NULL,1,'score',NULL,NULL,NULL,1798894589000,NULL,2,NULL,NULL,'a53671f7-1112-47de-bc22-67b0cfd243c1',NULL,'portable_json',NULL,0,0,NULL,'null',NULL,NULL,0,'earbench','f545a18a-14b6-4400-b5c6-b83dcd33de6c',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('eb7c65a685d94bc8a2542dd575d60235','ENQUEUED','score_job',NULL,NULL,NULL,NULL,NULL,NULL,NULL,1798894589000,1798894589000,'1',NULL,NULL,NULL,0,'score',NULL,NULL,NULL,NULL,NULL,3,NULL,NULL,NULL,NULL,'portable_json',NULL,0,0,NULL,'null',NULL,NULL,0,'earbench','cd91e917-e38c-466e-947e-59f70bae4721',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('f8197e5fd4b449fb859d20fd71e9921d','ENQUEUED','score_job',NULL,NULL,NULL,NULL,NULL,NULL,NULL,1798894589000,1798894589000,'1',NULL,NULL,NULL,0,'score',NULL,NULL,NULL,NULL,NULL,4,NULL,NULL,NULL,NULL,'portable_json',NULL,0,0,NULL,'null',NULL,NULL,0,'earbench','3de28771-55d2-4355-a2f0-673d80f780de',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('efcf822da2e3483cb1eb8e7a4688112a','ENQUEUED','score_job',NULL,NULL,NULL,NULL,NULL,NULL,NULL,1798894590000,1798894590000,'1',NULL,NULL,NULL,0,'score',NULL,NULL,NULL,NULL,NULL,1,NULL,NULL,NULL,NULL,'portable_json',NULL,0,0,NULL,'null',NULL,NULL,0,'earbench','b1792192-e5cd-4082-8685-35a2145c2f90',NULL,NULL,NULL,NULL,NULL);
CREATE INDEX ix_studies_series ON studies (series);
CREATE INDEX ix_cached_pairs_degraded ON cached_pairs (degraded);
CREATE INDEX ix_cached_pairs_reference ON cached_pairs (reference);
CREATE INDEX ix_items_degraded ON items (degraded);
CREATE INDEX ix_items_reference ON items (reference);
CREATE INDEX ix_items_study_id ON items (study_id);
CREATE INDEX ix_pins_study_id ON pins (study_id);
CREATE INDEX ix_evaluations_degraded ON evaluations (degraded);
CREATE INDEX ix_evaluations_item_id ON evaluations (item_id);
CREATE INDEX ix_evaluations_reference ON evaluations (reference);
CREATE INDEX ix_item_scores_item_id ON item_scores (item_id);
CREATE INDEX ix_ratings_item_id ON ratings (item_id);
CREATE INDEX ix_tasks_item_id ON tasks (item_id);
CREATE INDEX ix_tasks_job ON tasks (job);
CREATE INDEX ix_tasks_state_batch_id ON tasks (state, batch_id);
CREATE INDEX ix_votes_item_id ON votes (item_id);
CREATE INDEX workflow_status_created_at_index ON workflow_status (created_at);
CREATE INDEX idx_workflow_topic ON notifications (destination_uuid, topic);
CREATE INDEX "idx_workflow_status_delayed" ON "workflow_status" ("delay_until_epoch_ms") WHERE status = 'DELAYED';
CREATE INDEX "idx_workflow_status_forked_from" ON "workflow_status" ("forked_from") WHERE "forked_from" IS NOT NULL;
CREATE INDEX "idx_workflow_status_parent_workflow_id" ON "workflow_status" ("parent_workflow_id") WHERE "parent_workflow_id" IS NOT NULL;
CREATE UNIQUE INDEX "uq_workflow_status_dedup_id" ON "workflow_status" ("queue_name", "deduplication_id") WHERE "deduplication_id" IS NOT NULL;
CREATE INDEX "idx_workflow_status_pending" ON "workflow_status" ("created_at") WHERE "status" = 'PENDING';
CREATE INDEX "idx_workflow_status_failed" ON "workflow_status" ("status", "created_at") WHERE "status" IN ('ERROR', 'CANCELLED', 'MAX_RECOVERY_ATTEMPTS_EXCEEDED');
CREATE INDEX "idx_workflow_status_rate_limited" ON "workflow_status" ("queue_name", "started_at_epoch_ms") WHERE "rate_limited" = TRUE;
CREATE INDEX "idx_workflow_status_completed_at" ON "workflow_status" ("completed_at") WHERE "completed_at" IS NOT NULL;
CREATE INDEX "idx_workflow_status_started_at" ON "workflow_status" ("started_at_epoch_ms") WHERE "started_at_epoch_ms" IS NOT NULL;
CREATE INDEX "idx_workflow_status_schedule_name" ON "workflow_status" ("schedule_name") WHERE "schedule_name" IS NOT NULL;
CREATE UNIQUE INDEX "uq_application_versions_owner_version"
    ON application_versions ("application_name", "version_name")
    WHERE "application_name" IS NOT NULL;
CREATE UNIQUE INDEX "uq_application_versions_unclaimed_version"
    ON application_versions ("version_name")
    WHERE "application_name" IS NULL;
CREATE INDEX idx_workflow_input_retention
    ON workflow_input (retention_timestamp);
CREATE INDEX idx_workflow_output_retention
    ON workflow_output (retention_timestamp);
CREATE INDEX idx_operation_outputs_retention
    ON operation_outputs (retention_timestamp);
CREATE INDEX "idx_workflow_status_in_flight_v2" ON "workflow_status" ("queue_name", "status", "priority", "created_at", "application_name") WHERE "status" IN ('ENQUEUED', 'PENDING');
CREATE INDEX "idx_workflow_status_partition_dequeue_v3" ON "workflow_status" ("queue_name", "status", "queue_partition_key", "priority", "created_at", "workflow_uuid", "application_name") WHERE "status" IN ('ENQUEUED', 'PENDING') AND "queue_partition_key" IS NOT NULL;
CREATE INDEX "idx_operation_outputs_completed_at_function_name_v2" ON "operation_outputs" ("completed_at_epoch_ms", "function_name", "application_name");
CREATE INDEX "idx_application_versions_timestamp" ON "application_versions" ("version_timestamp" DESC);
CREATE INDEX "idx_application_versions_owner_timestamp" ON "application_versions" ("application_name", "version_timestamp" DESC);
CREATE INDEX "idx_workflow_status_suspended" ON "workflow_status" ("delay_until_epoch_ms") WHERE "status" = 'SUSPENDED';
CREATE INDEX "idx_workflow_status_deadline_v2" ON "workflow_status" ("workflow_deadline_epoch_ms") WHERE "status" IN ('ENQUEUED', 'PENDING', 'DELAYED', 'SUSPENDED') AND "workflow_deadline_epoch_ms" IS NOT NULL;
CREATE INDEX "idx_external_objects_store_created_at" ON "external_objects" ("store_id", "created_at");
CREATE INDEX "idx_workflow_status_archive_pending" ON "workflow_status" ("application_name", "completed_at", "workflow_uuid") WHERE "archive_pending" IS TRUE;
CREATE INDEX "idx_workflow_status_object" ON "workflow_status" ("object_name", "created_at", "application_name") WHERE "object_name" IS NOT NULL;
CREATE INDEX "idx_workflow_status_object_id" ON "workflow_status" ("object_id", "created_at", "application_name") WHERE "object_id" IS NOT NULL;
COMMIT;
