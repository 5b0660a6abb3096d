BEGIN TRANSACTION;
CREATE TABLE _sqlx_migrations (
    version BIGINT PRIMARY KEY,
    description TEXT NOT NULL,
    installed_on TIMESTAMP NOT NULL DEFAULT CURRENT_TIMESTAMP,
    success BOOLEAN NOT NULL,
    checksum BLOB NOT NULL,
    execution_time BIGINT NOT NULL
);
INSERT INTO "_sqlx_migrations" VALUES(1,'initial','2026-12-30 00:16:13',1,X'E06068D3F813B2E90A848CC4DE968F2C9ACB8B9FE94819E4B14DF7A0FABCD2F1E6E7C8D4D90D89E076C5D64400614F48',23845474);
CREATE TABLE alarm_signals (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    details TEXT NOT NULL
);
INSERT INTO "alarm_signals" VALUES(19,'{"subject":{"job":100055},"sign":{"trouble":{"kind":"failed","at":1798589821327,"reason":"exit code 3: cannot close","run_id":100000101,"run_state":"failed","due_at":1798589821316,"attempts":1,"attempt_id":100000101,"executor":"http://127.0.0.1:39907/","in_a_row":1,"is_the_jobs_own":true}}}');
CREATE TABLE api_tokens (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    secret_hash TEXT NOT NULL UNIQUE,
    user_id     INTEGER,
    name        TEXT NOT NULL,
    created_at  INTEGER NOT NULL,
    expires_at  INTEGER,
    used_at     INTEGER
);
INSERT INTO "api_tokens" VALUES(1,'8d570028628576ed5efd2b36080da9ccd6dcdab4725afd5d8711959476e8071b',NULL,'recorder',1798589773265,NULL,1798589773557);
INSERT INTO "api_tokens" VALUES(2,'e9666470b2ab87e276d00979d88f33da1793a62b4e4094a2179171b5d78971c4',NULL,'expiring',1798589774090,1801181774090,NULL);
CREATE TABLE audit_log (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    done_at   INTEGER NOT NULL,
    actor     TEXT NOT NULL,
    actor_key TEXT NOT NULL,
    action    TEXT NOT NULL,
    subject   TEXT NOT NULL,
    group_id  INTEGER,
    job_id    INTEGER,
    revision  INTEGER,
    run_id    INTEGER,
    detail    TEXT NOT NULL
);
INSERT INTO "audit_log" VALUES(1,1798589773265,'(command line)','(command line)','token_create','recorder',NULL,NULL,NULL,NULL,'does not expire');
INSERT INTO "audit_log" VALUES(2,1798589773473,'(command line)','(command line)','import','XXL-JOB',NULL,NULL,NULL,NULL,'groups: 1 new
jobs: 2 new
script versions: 0
users: 1 new
daily totals: 1
runs: 2');
INSERT INTO "audit_log" VALUES(3,1798589773549,'admin','admin','sign_in','admin',NULL,NULL,NULL,NULL,'from 127.0.0.1');
INSERT INTO "audit_log" VALUES(4,1798589773562,'token recorder','token recorder','channel_create','on-call',NULL,NULL,NULL,NULL,'webhook: 127.0.0.1');
INSERT INTO "audit_log" VALUES(5,1798589773572,'token recorder','token recorder','channel_create','broken',NULL,NULL,NULL,NULL,'webhook: 127.0.0.1');
INSERT INTO "audit_log" VALUES(6,1798589773583,'token recorder','token recorder','group_create','billing',1002,NULL,NULL,NULL,'title: "" → "账单"
channels: [] → [on-call]');
INSERT INTO "audit_log" VALUES(7,1798589773873,'token recorder','token recorder','group_create','by-hand',1003,NULL,NULL,NULL,'title: "" → "by-hand"
channels: [] → [broken]');
INSERT INTO "audit_log" VALUES(8,1798589773895,'token recorder','token recorder','group_token_change','by-hand',1003,NULL,NULL,NULL,'overlap of 24 h');
INSERT INTO "audit_log" VALUES(9,1798589773988,'token recorder','token recorder','group_update','by-hand',1003,NULL,NULL,NULL,'addresses: [] → [http://127.0.0.1:36563/, http://127.0.0.1:36907/]');
INSERT INTO "audit_log" VALUES(10,1798589774003,'token recorder','token recorder','executor_out','by-hand',1003,NULL,NULL,NULL,'http://127.0.0.1:36907/');
INSERT INTO "audit_log" VALUES(11,1798589774083,'token recorder','token recorder','user_create','Bo',NULL,NULL,NULL,NULL,'billing: none → editor with scripts');
INSERT INTO "audit_log" VALUES(12,1798589774090,'token recorder','token recorder','token_create','expiring',NULL,NULL,NULL,NULL,'expires in 30 d');
INSERT INTO "audit_log" VALUES(13,1798589774104,'token recorder','token recorder','group_create','gone',1004,NULL,NULL,NULL,'title: "" → "gone"');
INSERT INTO "audit_log" VALUES(14,1798589774208,'token recorder','token recorder','job_create','gone/copied',1004,100003,1,NULL,'');
INSERT INTO "audit_log" VALUES(15,1798589774208,'token recorder','token recorder','script_edit','gone/copied',1004,100003,1,NULL,'');
INSERT INTO "audit_log" VALUES(16,1798589774236,'token recorder','token recorder','job_create','gone/lost',1004,100004,1,NULL,'');
INSERT INTO "audit_log" VALUES(17,1798589774236,'token recorder','token recorder','script_edit','gone/lost',1004,100004,1,NULL,'');
INSERT INTO "audit_log" VALUES(18,1798589774255,'token recorder','token recorder','trigger','gone/copied',1004,100003,NULL,100000003,'params: 0');
INSERT INTO "audit_log" VALUES(19,1798589774398,'token recorder','token recorder','trigger','gone/copied',1004,100003,NULL,100000004,'params: 1');
INSERT INTO "audit_log" VALUES(20,1798589774538,'token recorder','token recorder','trigger','gone/lost',1004,100004,NULL,100000005,'');
INSERT INTO "audit_log" VALUES(21,1798589776478,'token recorder','token recorder','job_create','billing/typed',1002,100005,1,NULL,'');
INSERT INTO "audit_log" VALUES(22,1798589776478,'token recorder','token recorder','script_edit','billing/typed',1002,100005,1,NULL,'');
INSERT INTO "audit_log" VALUES(23,1798589776492,'token recorder','token recorder','trigger','billing/typed',1002,100005,NULL,100000006,'params: it''s \ "typed" 🔔');
INSERT INTO "audit_log" VALUES(24,1798589776614,'token recorder','token recorder','trigger','billing/typed',1002,100005,NULL,100000007,'params: typed ${belfry.due_at:%F}');
INSERT INTO "audit_log" VALUES(25,1798589776731,'token recorder','token recorder','trigger','billing/typed',1002,100005,NULL,100000008,'params: typed 2026-12-30');
INSERT INTO "audit_log" VALUES(26,1798589776740,'token recorder','token recorder','job_create','billing/dated',1002,100006,1,NULL,'');
INSERT INTO "audit_log" VALUES(27,1798589776740,'token recorder','token recorder','script_edit','billing/dated',1002,100006,1,NULL,'');
INSERT INTO "audit_log" VALUES(28,1798589776749,'token recorder','token recorder','trigger','billing/dated',1002,100006,NULL,100000009,'params: day 2026-01-27');
INSERT INTO "audit_log" VALUES(29,1798589776864,'token recorder','token recorder','trigger','billing/dated',1002,100006,NULL,100000010,'');
INSERT INTO "audit_log" VALUES(30,1798589776984,'token recorder','token recorder','job_create','billing/retried',1002,100007,1,NULL,'');
INSERT INTO "audit_log" VALUES(31,1798589776984,'token recorder','token recorder','script_edit','billing/retried',1002,100007,1,NULL,'');
INSERT INTO "audit_log" VALUES(32,1798589776991,'token recorder','token recorder','trigger','billing/retried',1002,100007,NULL,100000011,'');
INSERT INTO "audit_log" VALUES(33,1798589778156,'token recorder','token recorder','job_create','billing/broadcast',1002,100008,1,NULL,'');
INSERT INTO "audit_log" VALUES(34,1798589778156,'token recorder','token recorder','script_edit','billing/broadcast',1002,100008,1,NULL,'');
INSERT INTO "audit_log" VALUES(35,1798589778164,'token recorder','token recorder','trigger','billing/broadcast',1002,100008,NULL,100000013,'');
INSERT INTO "audit_log" VALUES(36,1798589779338,'token recorder','token recorder','job_create','billing/timed-out',1002,100009,1,NULL,'');
INSERT INTO "audit_log" VALUES(37,1798589779338,'token recorder','token recorder','script_edit','billing/timed-out',1002,100009,1,NULL,'');
INSERT INTO "audit_log" VALUES(38,1798589779345,'token recorder','token recorder','trigger','billing/timed-out',1002,100009,NULL,100000016,'');
INSERT INTO "audit_log" VALUES(39,1798589780504,'token recorder','token recorder','job_create','billing/killed',1002,100010,1,NULL,'');
INSERT INTO "audit_log" VALUES(40,1798589780504,'token recorder','token recorder','script_edit','billing/killed',1002,100010,1,NULL,'');
INSERT INTO "audit_log" VALUES(41,1798589780512,'token recorder','token recorder','trigger','billing/killed',1002,100010,NULL,100000017,'');
INSERT INTO "audit_log" VALUES(42,1798589780845,'token recorder','token recorder','trigger','billing/killed',1002,100010,NULL,100000018,'');
INSERT INTO "audit_log" VALUES(43,1798589780960,'token recorder','token recorder','kill','billing/killed',1002,100010,NULL,100000017,'');
INSERT INTO "audit_log" VALUES(44,1798589780974,'token recorder','token recorder','job_create','by-hand/refused',1003,100011,1,NULL,'');
INSERT INTO "audit_log" VALUES(45,1798589780981,'token recorder','token recorder','trigger','by-hand/refused',1003,100011,NULL,100000019,'');
INSERT INTO "audit_log" VALUES(46,1798589781097,'token recorder','token recorder','job_create','billing/revised',1002,100012,1,NULL,'');
INSERT INTO "audit_log" VALUES(47,1798589781097,'token recorder','token recorder','script_edit','billing/revised',1002,100012,1,NULL,'');
INSERT INTO "audit_log" VALUES(48,1798589781105,'token recorder','token recorder','trigger','billing/revised',1002,100012,NULL,100000020,'');
INSERT INTO "audit_log" VALUES(49,1798589781224,'token recorder','token recorder','job_update','billing/revised',1002,100012,2,NULL,'edited');
INSERT INTO "audit_log" VALUES(50,1798589781233,'token recorder','token recorder','job_update','billing/revised',1002,100012,3,NULL,'Reverted to revision 1');
INSERT INTO "audit_log" VALUES(51,1798589781240,'token recorder','token recorder','job_pause','billing/revised',1002,100012,4,NULL,'');
INSERT INTO "audit_log" VALUES(52,1798589781248,'token recorder','token recorder','job_create','billing/deleted',1002,100013,1,NULL,'');
INSERT INTO "audit_log" VALUES(53,1798589781248,'token recorder','token recorder','script_edit','billing/deleted',1002,100013,1,NULL,'');
INSERT INTO "audit_log" VALUES(54,1798589781254,'token recorder','token recorder','trigger','billing/deleted',1002,100013,NULL,100000021,'');
INSERT INTO "audit_log" VALUES(55,1798589781374,'token recorder','token recorder','job_delete','billing/deleted',1002,100013,NULL,NULL,'');
INSERT INTO "audit_log" VALUES(56,1798589781386,'token recorder','token recorder','incident_acknowledge','billing/dated',1002,100006,NULL,NULL,'incident 3');
INSERT INTO "audit_log" VALUES(57,1798589781400,'token recorder','token recorder','incident_close','billing/timed-out',1002,100009,NULL,NULL,'incident 5');
INSERT INTO "audit_log" VALUES(58,1798589781421,'token recorder','token recorder','incident_silence','billing/broadcast',1002,100008,NULL,NULL,'incident 4
until 2027-01-01T00:16:21Z');
INSERT INTO "audit_log" VALUES(59,1798589781427,'token recorder','token recorder','job_create','billing/extract',1002,100014,1,NULL,'');
INSERT INTO "audit_log" VALUES(60,1798589781427,'token recorder','token recorder','script_edit','billing/extract',1002,100014,1,NULL,'');
INSERT INTO "audit_log" VALUES(61,1798589781436,'token recorder','token recorder','job_create','billing/sales',1002,100015,1,NULL,'');
INSERT INTO "audit_log" VALUES(62,1798589781436,'token recorder','token recorder','script_edit','billing/sales',1002,100015,1,NULL,'');
INSERT INTO "audit_log" VALUES(63,1798589781445,'token recorder','token recorder','job_create','billing/refunds',1002,100016,1,NULL,'');
INSERT INTO "audit_log" VALUES(64,1798589781445,'token recorder','token recorder','script_edit','billing/refunds',1002,100016,1,NULL,'');
INSERT INTO "audit_log" VALUES(65,1798589781456,'token recorder','token recorder','job_create','billing/report',1002,100017,1,NULL,'');
INSERT INTO "audit_log" VALUES(66,1798589781456,'token recorder','token recorder','script_edit','billing/report',1002,100017,1,NULL,'');
INSERT INTO "audit_log" VALUES(67,1798589781464,'token recorder','token recorder','trigger','billing/extract',1002,100014,NULL,100000022,'');
INSERT INTO "audit_log" VALUES(68,1798589781587,'token recorder','token recorder','job_update','billing/refunds',1002,100016,2,NULL,'edited');
INSERT INTO "audit_log" VALUES(69,1798589781594,'token recorder','token recorder','trigger','billing/extract',1002,100014,NULL,100000026,'');
INSERT INTO "audit_log" VALUES(70,1798589781714,'token recorder','token recorder','trigger','billing/extract',1002,100014,NULL,100000030,'');
INSERT INTO "audit_log" VALUES(71,1798589781840,'token recorder','token recorder','job_update','billing/refunds',1002,100016,3,NULL,'edited');
INSERT INTO "audit_log" VALUES(72,1798589781854,'token recorder','token recorder','flow_resume','billing/refunds',1002,100016,NULL,100000030,'');
INSERT INTO "audit_log" VALUES(73,1798589782010,'token recorder','token recorder','trigger','billing/sales',1002,100015,NULL,100000036,'');
INSERT INTO "audit_log" VALUES(74,1798589782139,'token recorder','token recorder','job_create','billing/cleared-child',1002,100018,1,NULL,'');
INSERT INTO "audit_log" VALUES(75,1798589782139,'token recorder','token recorder','script_edit','billing/cleared-child',1002,100018,1,NULL,'');
INSERT INTO "audit_log" VALUES(76,1798589782148,'token recorder','token recorder','job_create','billing/cleared-parent',1002,100019,1,NULL,'');
INSERT INTO "audit_log" VALUES(77,1798589782148,'token recorder','token recorder','script_edit','billing/cleared-parent',1002,100019,1,NULL,'');
INSERT INTO "audit_log" VALUES(78,1798589782158,'token recorder','token recorder','trigger','billing/cleared-parent',1002,100019,NULL,100000038,'');
INSERT INTO "audit_log" VALUES(79,1798589782283,'token recorder','token recorder','trigger','billing/cleared-parent',1002,100019,NULL,100000040,'');
INSERT INTO "audit_log" VALUES(80,1798589782437,'token recorder','token recorder','history_clear','billing/cleared-child',1002,100018,NULL,NULL,'runs kept of each job: 0');
INSERT INTO "audit_log" VALUES(81,1798589782568,'token recorder','token recorder','history_clear','billing/cleared-parent',1002,100019,NULL,NULL,'runs kept of each job: 1');
INSERT INTO "audit_log" VALUES(82,1798589782604,'token recorder','token recorder','calendar_create','around-today',NULL,NULL,NULL,NULL,'');
INSERT INTO "audit_log" VALUES(83,1798589782616,'token recorder','token recorder','calendar_create','today-off',NULL,NULL,NULL,NULL,'');
INSERT INTO "audit_log" VALUES(84,1798589782627,'token recorder','token recorder','calendar_create','blackout',NULL,NULL,NULL,NULL,'');
INSERT INTO "audit_log" VALUES(85,1798589782635,'token recorder','token recorder','job_create','billing/daily',1002,100020,1,NULL,'');
INSERT INTO "audit_log" VALUES(86,1798589782635,'token recorder','token recorder','script_edit','billing/daily',1002,100020,1,NULL,'');
INSERT INTO "audit_log" VALUES(87,1798589782649,'token recorder','token recorder','job_create','billing/daily-failing',1002,100021,1,NULL,'');
INSERT INTO "audit_log" VALUES(88,1798589782649,'token recorder','token recorder','script_edit','billing/daily-failing',1002,100021,1,NULL,'');
INSERT INTO "audit_log" VALUES(89,1798589782664,'token recorder','token recorder','job_create','billing/rate',1002,100022,1,NULL,'');
INSERT INTO "audit_log" VALUES(90,1798589782664,'token recorder','token recorder','script_edit','billing/rate',1002,100022,1,NULL,'');
INSERT INTO "audit_log" VALUES(91,1798589782679,'token recorder','token recorder','job_create','billing/rate-hourly',1002,100023,1,NULL,'');
INSERT INTO "audit_log" VALUES(92,1798589782679,'token recorder','token recorder','script_edit','billing/rate-hourly',1002,100023,1,NULL,'');
INSERT INTO "audit_log" VALUES(93,1798589782697,'token recorder','token recorder','job_create','billing/delay',1002,100024,1,NULL,'');
INSERT INTO "audit_log" VALUES(94,1798589782697,'token recorder','token recorder','script_edit','billing/delay',1002,100024,1,NULL,'');
INSERT INTO "audit_log" VALUES(95,1798589782724,'token recorder','token recorder','job_create','billing/once',1002,100025,1,NULL,'');
INSERT INTO "audit_log" VALUES(96,1798589782724,'token recorder','token recorder','script_edit','billing/once',1002,100025,1,NULL,'');
INSERT INTO "audit_log" VALUES(97,1798589782750,'token recorder','token recorder','job_create','billing/once-later',1002,100026,1,NULL,'');
INSERT INTO "audit_log" VALUES(98,1798589782750,'token recorder','token recorder','script_edit','billing/once-later',1002,100026,1,NULL,'');
INSERT INTO "audit_log" VALUES(99,1798589782764,'token recorder','token recorder','job_create','billing/spread-child',1002,100027,1,NULL,'');
INSERT INTO "audit_log" VALUES(100,1798589782764,'token recorder','token recorder','script_edit','billing/spread-child',1002,100027,1,NULL,'');
INSERT INTO "audit_log" VALUES(101,1798589782792,'token recorder','token recorder','job_create','billing/spread-daily',1002,100028,1,NULL,'');
INSERT INTO "audit_log" VALUES(102,1798589782792,'token recorder','token recorder','script_edit','billing/spread-daily',1002,100028,1,NULL,'');
INSERT INTO "audit_log" VALUES(103,1798589782823,'token recorder','token recorder','job_create','billing/spread-frequent',1002,100029,1,NULL,'');
INSERT INTO "audit_log" VALUES(104,1798589782823,'token recorder','token recorder','script_edit','billing/spread-frequent',1002,100029,1,NULL,'');
INSERT INTO "audit_log" VALUES(105,1798589782840,'token recorder','token recorder','job_create','billing/spread-rate',1002,100030,1,NULL,'');
INSERT INTO "audit_log" VALUES(106,1798589782840,'token recorder','token recorder','script_edit','billing/spread-rate',1002,100030,1,NULL,'');
INSERT INTO "audit_log" VALUES(107,1798589782855,'token recorder','token recorder','job_create','billing/spread-pending',1002,100031,1,NULL,'');
INSERT INTO "audit_log" VALUES(108,1798589782855,'token recorder','token recorder','script_edit','billing/spread-pending',1002,100031,1,NULL,'');
INSERT INTO "audit_log" VALUES(109,1798589782868,'token recorder','token recorder','job_create','billing/spread-twice',1002,100032,1,NULL,'');
INSERT INTO "audit_log" VALUES(110,1798589782868,'token recorder','token recorder','script_edit','billing/spread-twice',1002,100032,1,NULL,'');
INSERT INTO "audit_log" VALUES(111,1798589782881,'token recorder','token recorder','job_create','billing/spread-removed',1002,100033,1,NULL,'');
INSERT INTO "audit_log" VALUES(112,1798589782881,'token recorder','token recorder','script_edit','billing/spread-removed',1002,100033,1,NULL,'');
INSERT INTO "audit_log" VALUES(113,1798589782893,'token recorder','token recorder','job_create','billing/moved-previous',1002,100034,1,NULL,'');
INSERT INTO "audit_log" VALUES(114,1798589782893,'token recorder','token recorder','script_edit','billing/moved-previous',1002,100034,1,NULL,'');
INSERT INTO "audit_log" VALUES(115,1798589782908,'token recorder','token recorder','job_create','billing/moved-next',1002,100035,1,NULL,'');
INSERT INTO "audit_log" VALUES(116,1798589782908,'token recorder','token recorder','script_edit','billing/moved-next',1002,100035,1,NULL,'');
INSERT INTO "audit_log" VALUES(117,1798589782925,'token recorder','token recorder','job_create','billing/moved-spread',1002,100036,1,NULL,'');
INSERT INTO "audit_log" VALUES(118,1798589782925,'token recorder','token recorder','script_edit','billing/moved-spread',1002,100036,1,NULL,'');
INSERT INTO "audit_log" VALUES(119,1798589782945,'token recorder','token recorder','job_create','billing/moved-pending',1002,100037,1,NULL,'');
INSERT INTO "audit_log" VALUES(120,1798589782945,'token recorder','token recorder','script_edit','billing/moved-pending',1002,100037,1,NULL,'');
INSERT INTO "audit_log" VALUES(121,1798589782961,'token recorder','token recorder','job_create','billing/day-off',1002,100038,1,NULL,'');
INSERT INTO "audit_log" VALUES(122,1798589782961,'token recorder','token recorder','script_edit','billing/day-off',1002,100038,1,NULL,'');
INSERT INTO "audit_log" VALUES(123,1798589782987,'token recorder','token recorder','job_create','billing/blacked-out',1002,100039,1,NULL,'');
INSERT INTO "audit_log" VALUES(124,1798589782987,'token recorder','token recorder','script_edit','billing/blacked-out',1002,100039,1,NULL,'');
INSERT INTO "audit_log" VALUES(125,1798589783013,'token recorder','token recorder','job_create','billing/cleared-cron',1002,100040,1,NULL,'');
INSERT INTO "audit_log" VALUES(126,1798589783013,'token recorder','token recorder','script_edit','billing/cleared-cron',1002,100040,1,NULL,'');
INSERT INTO "audit_log" VALUES(127,1798589783035,'token recorder','token recorder','job_create','billing/cleared-rate',1002,100041,1,NULL,'');
INSERT INTO "audit_log" VALUES(128,1798589783035,'token recorder','token recorder','script_edit','billing/cleared-rate',1002,100041,1,NULL,'');
INSERT INTO "audit_log" VALUES(129,1798589794067,'token recorder','token recorder','job_update','billing/spread-twice',1002,100032,2,NULL,'edited');
INSERT INTO "audit_log" VALUES(130,1798589794079,'token recorder','token recorder','job_update','billing/spread-removed',1002,100033,2,NULL,'edited');
INSERT INTO "audit_log" VALUES(131,1798589804106,'token recorder','token recorder','history_clear','billing/cleared-cron',1002,100040,NULL,NULL,'runs kept of each job: 1');
INSERT INTO "audit_log" VALUES(132,1798589804114,'token recorder','token recorder','history_clear','billing/cleared-rate',1002,100041,NULL,NULL,'runs kept of each job: 1');
INSERT INTO "audit_log" VALUES(133,1798589804230,'token recorder','token recorder','job_create','billing/missed-skip',1002,100042,1,NULL,'');
INSERT INTO "audit_log" VALUES(134,1798589804230,'token recorder','token recorder','script_edit','billing/missed-skip',1002,100042,1,NULL,'');
INSERT INTO "audit_log" VALUES(135,1798589804428,'token recorder','token recorder','job_create','billing/missed-fire_once',1002,100043,1,NULL,'');
INSERT INTO "audit_log" VALUES(136,1798589804428,'token recorder','token recorder','script_edit','billing/missed-fire_once',1002,100043,1,NULL,'');
INSERT INTO "audit_log" VALUES(137,1798589804559,'token recorder','token recorder','job_create','billing/missed-fire_all',1002,100044,1,NULL,'');
INSERT INTO "audit_log" VALUES(138,1798589804559,'token recorder','token recorder','script_edit','billing/missed-fire_all',1002,100044,1,NULL,'');
INSERT INTO "audit_log" VALUES(139,1798589816290,'token recorder','token recorder','backfill_start','billing/spread-daily',1002,100028,NULL,NULL,'backfill 1: 3 due times from 2026-12-25T16:00:00Z to 2026-12-28T15:59:59Z');
INSERT INTO "audit_log" VALUES(140,1798589816512,'token recorder','token recorder','job_create','billing/cleared-backfill',1002,100045,1,NULL,'');
INSERT INTO "audit_log" VALUES(141,1798589816512,'token recorder','token recorder','script_edit','billing/cleared-backfill',1002,100045,1,NULL,'');
INSERT INTO "audit_log" VALUES(142,1798589816523,'token recorder','token recorder','backfill_start','billing/cleared-backfill',1002,100045,NULL,NULL,'backfill 2: 3 due times from 2026-12-25T16:00:00Z to 2026-12-28T15:59:59Z');
INSERT INTO "audit_log" VALUES(143,1798589816638,'token recorder','token recorder','history_clear','billing/cleared-backfill',1002,100045,NULL,NULL,'runs kept of each job: 0');
INSERT INTO "audit_log" VALUES(144,1798589816753,'token recorder','token recorder','job_create','billing/backfill-cancelled',1002,100046,1,NULL,'');
INSERT INTO "audit_log" VALUES(145,1798589816753,'token recorder','token recorder','script_edit','billing/backfill-cancelled',1002,100046,1,NULL,'');
INSERT INTO "audit_log" VALUES(146,1798589816763,'token recorder','token recorder','backfill_start','billing/backfill-cancelled',1002,100046,NULL,NULL,'backfill 3: 3 due times from 2026-12-25T16:00:00Z to 2026-12-28T15:59:59Z');
INSERT INTO "audit_log" VALUES(147,1798589816879,'token recorder','token recorder','backfill_cancel','billing/backfill-cancelled',1002,100046,NULL,NULL,'backfill 3');
INSERT INTO "audit_log" VALUES(148,1798589816884,'token recorder','token recorder','kill','billing/backfill-cancelled',1002,100046,NULL,NULL,'all its live runs: 1');
INSERT INTO "audit_log" VALUES(149,1798589817001,'token recorder','token recorder','job_create','billing/backfill-live',1002,100047,1,NULL,'');
INSERT INTO "audit_log" VALUES(150,1798589817001,'token recorder','token recorder','script_edit','billing/backfill-live',1002,100047,1,NULL,'');
INSERT INTO "audit_log" VALUES(151,1798589817011,'token recorder','token recorder','backfill_start','billing/backfill-live',1002,100047,NULL,NULL,'backfill 4: 3 due times from 2026-12-25T16:00:00Z to 2026-12-28T15:59:59Z');
INSERT INTO "audit_log" VALUES(152,1798589817126,'token recorder','token recorder','job_create','billing/live-child',1002,100048,1,NULL,'');
INSERT INTO "audit_log" VALUES(153,1798589817126,'token recorder','token recorder','script_edit','billing/live-child',1002,100048,1,NULL,'');
INSERT INTO "audit_log" VALUES(154,1798589817135,'token recorder','token recorder','job_create','billing/live',1002,100049,1,NULL,'');
INSERT INTO "audit_log" VALUES(155,1798589817135,'token recorder','token recorder','script_edit','billing/live',1002,100049,1,NULL,'');
INSERT INTO "audit_log" VALUES(156,1798589817144,'token recorder','token recorder','job_create','billing/live-delay',1002,100050,1,NULL,'');
INSERT INTO "audit_log" VALUES(157,1798589817144,'token recorder','token recorder','script_edit','billing/live-delay',1002,100050,1,NULL,'');
INSERT INTO "audit_log" VALUES(158,1798589817151,'token recorder','token recorder','job_create','billing/live-held',1002,100051,1,NULL,'');
INSERT INTO "audit_log" VALUES(159,1798589817151,'token recorder','token recorder','script_edit','billing/live-held',1002,100051,1,NULL,'');
INSERT INTO "audit_log" VALUES(160,1798589817158,'token recorder','token recorder','trigger','billing/live-held',1002,100051,NULL,100000093,'');
INSERT INTO "audit_log" VALUES(161,1798589817478,'token recorder','token recorder','trigger','billing/live-held',1002,100051,NULL,100000094,'');
INSERT INTO "audit_log" VALUES(162,1798589817486,'token recorder','token recorder','job_create','billing/live-retry',1002,100052,1,NULL,'');
INSERT INTO "audit_log" VALUES(163,1798589817486,'token recorder','token recorder','script_edit','billing/live-retry',1002,100052,1,NULL,'');
INSERT INTO "audit_log" VALUES(164,1798589817492,'token recorder','token recorder','trigger','billing/live-retry',1002,100052,NULL,100000095,'');
INSERT INTO "audit_log" VALUES(165,1798589821034,'token recorder','token recorder','trigger','billing/live',1002,100049,NULL,100000099,'');
INSERT INTO "audit_log" VALUES(166,1798589821168,'token recorder','token recorder','job_create','billing/step-child',1002,100053,1,NULL,'');
INSERT INTO "audit_log" VALUES(167,1798589821168,'token recorder','token recorder','script_edit','billing/step-child',1002,100053,1,NULL,'');
INSERT INTO "audit_log" VALUES(168,1798589821177,'token recorder','token recorder','job_create','billing/step-pending',1002,100054,1,NULL,'');
INSERT INTO "audit_log" VALUES(169,1798589821177,'token recorder','token recorder','script_edit','billing/step-pending',1002,100054,1,NULL,'');
INSERT INTO "audit_log" VALUES(170,1798589821188,'token recorder','token recorder','trigger','billing/step-pending',1002,100054,NULL,100000100,'');
INSERT INTO "audit_log" VALUES(171,1798589821308,'token recorder','token recorder','job_create','billing/signal-pending',1002,100055,1,NULL,'');
INSERT INTO "audit_log" VALUES(172,1798589821308,'token recorder','token recorder','script_edit','billing/signal-pending',1002,100055,1,NULL,'');
INSERT INTO "audit_log" VALUES(173,1798589821316,'token recorder','token recorder','trigger','billing/signal-pending',1002,100055,NULL,100000101,'');
INSERT INTO "audit_log" VALUES(174,1798589821429,'token recorder','token recorder','job_create','billing/clearing-pending',1002,100056,1,NULL,'');
INSERT INTO "audit_log" VALUES(175,1798589821429,'token recorder','token recorder','script_edit','billing/clearing-pending',1002,100056,1,NULL,'');
INSERT INTO "audit_log" VALUES(176,1798589821436,'token recorder','token recorder','trigger','billing/clearing-pending',1002,100056,NULL,100000102,'');
INSERT INTO "audit_log" VALUES(177,1798589821553,'token recorder','token recorder','history_clear','billing/clearing-pending',1002,100056,NULL,NULL,'runs kept of each job: 0');
CREATE TABLE backfill_times (
    backfill_id INTEGER NOT NULL,
    due_at      INTEGER NOT NULL,
    run_id      INTEGER,
    PRIMARY KEY (backfill_id, due_at)
) WITHOUT ROWID;
INSERT INTO "backfill_times" VALUES(1,1798244196000,100000081);
INSERT INTO "backfill_times" VALUES(1,1798330596000,100000083);
INSERT INTO "backfill_times" VALUES(1,1798416996000,100000085);
INSERT INTO "backfill_times" VALUES(2,1798265816000,100000087);
INSERT INTO "backfill_times" VALUES(2,1798352216000,100000088);
INSERT INTO "backfill_times" VALUES(2,1798438616000,100000089);
INSERT INTO "backfill_times" VALUES(3,1798265816000,100000090);
INSERT INTO "backfill_times" VALUES(3,1798352216000,NULL);
INSERT INTO "backfill_times" VALUES(3,1798438616000,NULL);
INSERT INTO "backfill_times" VALUES(4,1798265816000,100000091);
INSERT INTO "backfill_times" VALUES(4,1798352216000,100000092);
INSERT INTO "backfill_times" VALUES(4,1798438616000,NULL);
CREATE TABLE backfills (
    id          INTEGER PRIMARY KEY,
    job_id      INTEGER NOT NULL,
    finished_at INTEGER NOT NULL,
    details     TEXT NOT NULL
);
INSERT INTO "backfills" VALUES(1,100028,1798589816404,'{"id":1,"job_id":100028,"group_id":1002,"from":1798214400000,"to":1798473599000,"concurrency":1,"with_followers":true,"repeat_succeeded":false,"total":3,"started_by":"token recorder","created_at":1798589816290,"cancelled":null,"finished_at":1798589816404,"started":3,"reached":1798416996000,"under_way":[]}');
INSERT INTO "backfills" VALUES(2,100045,1798589816572,'{"id":2,"job_id":100045,"group_id":1002,"from":1798214400000,"to":1798473599000,"concurrency":1,"with_followers":true,"repeat_succeeded":false,"total":3,"started_by":"token recorder","created_at":1798589816523,"cancelled":null,"finished_at":1798589816572,"started":3,"reached":1798438616000,"under_way":[]}');
INSERT INTO "backfills" VALUES(3,100046,1798589816925,'{"id":3,"job_id":100046,"group_id":1002,"from":1798214400000,"to":1798473599000,"concurrency":1,"with_followers":true,"repeat_succeeded":false,"total":3,"started_by":"token recorder","created_at":1798589816763,"cancelled":"cancelled by token recorder","finished_at":1798589816925,"started":1,"reached":1798265816000,"under_way":[]}');
INSERT INTO "backfills" VALUES(4,100047,0,'{"id":4,"job_id":100047,"group_id":1002,"from":1798214400000,"to":1798473599000,"concurrency":1,"with_followers":true,"repeat_succeeded":false,"total":3,"started_by":"token recorder","created_at":1798589817011,"cancelled":null,"finished_at":null,"started":2,"reached":1798352216000,"under_way":[100000092]}');
CREATE TABLE calendars (
    name_key TEXT PRIMARY KEY,
    spec     TEXT NOT NULL
);
INSERT INTO "calendars" VALUES('around-today','{"name":"around-today","description":"","zone":"Asia/Shanghai","working_week":["mon","tue","wed","thu","fri","sat","sun"],"holidays":["2026-12-29 Eve","2026-12-31 元旦"],"working_days":["2026-12-30"],"blackouts":[]}');
INSERT INTO "calendars" VALUES('today-off','{"name":"today-off","description":"","zone":"Asia/Shanghai","working_week":["mon","tue","wed","thu","fri","sat","sun"],"holidays":["2026-12-30"],"working_days":["2026-12-31"],"blackouts":[]}');
INSERT INTO "calendars" VALUES('blackout','{"name":"blackout","description":"","zone":"Asia/Shanghai","working_week":["mon","tue","wed","thu","fri","sat","sun"],"holidays":[],"working_days":[],"blackouts":["2026-12-30 08:16..2026-12-31 08:16 Migration"]}');
CREATE TABLE channels (
    id   INTEGER PRIMARY KEY,
    spec TEXT NOT NULL
);
INSERT INTO "channels" VALUES(1,'{"name":"on-call","type":"webhook","url":"http://127.0.0.1:36907/up","secret":"whsec_4TWUABOsZ50GyTAE+j3/n+DBV1EWZ+ZJ","emails":[],"language":null,"all_groups":false}');
INSERT INTO "channels" VALUES(2,'{"name":"broken","type":"webhook","url":"http://127.0.0.1:36907/down","secret":"whsec_WLxz+X5xdHg1DdrKxHPCBP/7WMxJeqxg","emails":[],"language":null,"all_groups":false}');
CREATE TABLE cleared_due_times (
    due_at INTEGER NOT NULL,
    job_id INTEGER NOT NULL,
    PRIMARY KEY (due_at, job_id)
) WITHOUT ROWID;
INSERT INTO "cleared_due_times" VALUES(1798589794000,100040);
INSERT INTO "cleared_due_times" VALUES(1798589794000,100041);
INSERT INTO "cleared_due_times" VALUES(1798589795000,100040);
INSERT INTO "cleared_due_times" VALUES(1798589796000,100041);
CREATE TABLE clearings (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    request     TEXT NOT NULL,
    progress    TEXT NOT NULL,
    finished_at INTEGER
);
INSERT INTO "clearings" VALUES(1,'{"subject":"billing/cleared-child","job_id":100018,"group_id":1002,"groups":null,"rule":{"keep_newest":0},"asked_by":"token recorder","asked_at":1798589782437,"jobs":1}','{"jobs_done":1,"deleted":2,"job_id":100019,"last_kept":null,"kept":0}',1798589782464);
INSERT INTO "clearings" VALUES(2,'{"subject":"billing/cleared-parent","job_id":100019,"group_id":1002,"groups":null,"rule":{"keep_newest":1},"asked_by":"token recorder","asked_at":1798589782568,"jobs":1}','{"jobs_done":1,"deleted":1,"job_id":100020,"last_kept":null,"kept":0}',1798589782598);
INSERT INTO "clearings" VALUES(3,'{"subject":"billing/cleared-cron","job_id":100040,"group_id":1002,"groups":null,"rule":{"keep_newest":1},"asked_by":"token recorder","asked_at":1798589804106,"jobs":1}','{"jobs_done":1,"deleted":2,"job_id":100041,"last_kept":null,"kept":0}',1798589804116);
INSERT INTO "clearings" VALUES(4,'{"subject":"billing/cleared-rate","job_id":100041,"group_id":1002,"groups":null,"rule":{"keep_newest":1},"asked_by":"token recorder","asked_at":1798589804114,"jobs":1}','{"jobs_done":1,"deleted":2,"job_id":100042,"last_kept":null,"kept":0}',1798589804133);
INSERT INTO "clearings" VALUES(5,'{"subject":"billing/cleared-backfill","job_id":100045,"group_id":1002,"groups":null,"rule":{"keep_newest":0},"asked_by":"token recorder","asked_at":1798589816638,"jobs":1}','{"jobs_done":1,"deleted":3,"job_id":100046,"last_kept":null,"kept":0}',1798589816652);
INSERT INTO "clearings" VALUES(6,'{"subject":"billing/clearing-pending","job_id":100056,"group_id":1002,"groups":null,"rule":{"keep_newest":0},"asked_by":"token recorder","asked_at":1798589821553,"jobs":1}','{"jobs_done":0,"deleted":0,"job_id":0,"last_kept":null,"kept":0}',NULL);
CREATE TABLE counters (
    name  TEXT PRIMARY KEY,
    value INTEGER NOT NULL
);
INSERT INTO "counters" VALUES('directory',15);
INSERT INTO "counters" VALUES('job_edits',66);
INSERT INTO "counters" VALUES('group_id',1004);
INSERT INTO "counters" VALUES('job_id',100056);
INSERT INTO "counters" VALUES('run_id',100000102);
INSERT INTO "counters" VALUES('user_id',3);
INSERT INTO "counters" VALUES('incident_edits',14);
INSERT INTO "counters" VALUES('incident_id',11);
INSERT INTO "counters" VALUES('channel_id',2);
INSERT INTO "counters" VALUES('calendars',3);
INSERT INTO "counters" VALUES('links',8);
INSERT INTO "counters" VALUES('flow_edits',39);
INSERT INTO "counters" VALUES('backfill_id',4);
CREATE TABLE deadlines (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    job_id   INTEGER NOT NULL,
    run_id   INTEGER NOT NULL,
    kind     TEXT NOT NULL,
    since    INTEGER NOT NULL,
    check_at INTEGER NOT NULL
);
INSERT INTO "deadlines" VALUES(2,100048,100000098,'overdue',1798589821000,1798597021000);
INSERT INTO "deadlines" VALUES(3,100048,100000099,'overdue',1798589821034,1798597021034);
INSERT INTO "deadlines" VALUES(4,100049,100000098,'slow',1798589821303,1798597021303);
CREATE TABLE deliveries (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    channel_id  INTEGER NOT NULL,
    address     TEXT NOT NULL,
    incident_id INTEGER NOT NULL,
    created_at  INTEGER NOT NULL,
    notice      TEXT NOT NULL,
    state       TEXT NOT NULL,
    tries       INTEGER NOT NULL,
    tried_at    INTEGER,
    problem     TEXT
);
INSERT INTO "deliveries" VALUES(1,1,'',3,1798589776867,'{"event":"opened","incident":{"id":3,"kind":"failed","state":"open","group":"billing","job_id":100006,"job":"billing/dated","owner":"","reason":"exit code 3: cannot close day 2026-01-27","run_id":100000009,"run_state":"failed","due_at":"2026-12-30T00:16:16.749Z","attempts":1,"attempt_id":100000009,"executor":"http://127.0.0.1:43217/","failures":1,"flapping":false,"affected_jobs":0,"unrecovered_jobs":0,"opened_at":"2026-12-30T00:16:16.762Z","latest_at":"2026-12-30T00:16:16.762Z","acknowledged_by":null,"acknowledged_at":null,"silenced_by":null,"silenced_until":null,"ending":null,"ended_at":null,"closed_at":null},"jobs":[],"log_lines":20}','sent',1,1798589776882,NULL);
INSERT INTO "deliveries" VALUES(2,0,'a@example.com',3,1798589776867,'{"event":"opened","incident":{"id":3,"kind":"failed","state":"open","group":"billing","job_id":100006,"job":"billing/dated","owner":"","reason":"exit code 3: cannot close day 2026-01-27","run_id":100000009,"run_state":"failed","due_at":"2026-12-30T00:16:16.749Z","attempts":1,"attempt_id":100000009,"executor":"http://127.0.0.1:43217/","failures":1,"flapping":false,"affected_jobs":0,"unrecovered_jobs":0,"opened_at":"2026-12-30T00:16:16.762Z","latest_at":"2026-12-30T00:16:16.762Z","acknowledged_by":null,"acknowledged_at":null,"silenced_by":null,"silenced_until":null,"ending":null,"ended_at":null,"closed_at":null},"jobs":[],"log_lines":20}','waiting',4,1798589816193,'no mail server is configured; set BELFRY_SMTP_URL and BELFRY_MAIL_FROM');
INSERT INTO "deliveries" VALUES(3,1,'',4,1798589779392,'{"event":"opened","incident":{"id":4,"kind":"failed","state":"open","group":"billing","job_id":100008,"job":"billing/broadcast","owner":"","reason":"1 of 2 shards did not succeed; shard 1: exit code 1","run_id":100000013,"run_state":"failed","due_at":"2026-12-30T00:16:18.164Z","attempts":2,"attempt_id":100000015,"executor":"http://127.0.0.1:43217/","failures":1,"flapping":false,"affected_jobs":0,"unrecovered_jobs":0,"opened_at":"2026-12-30T00:16:19.281Z","latest_at":"2026-12-30T00:16:19.281Z","acknowledged_by":null,"acknowledged_at":null,"silenced_by":null,"silenced_until":null,"ending":null,"ended_at":null,"closed_at":null},"jobs":[],"log_lines":20}','sent',1,1798589779402,NULL);
INSERT INTO "deliveries" VALUES(4,1,'',5,1798589780905,'{"event":"opened","incident":{"id":5,"kind":"failed","state":"open","group":"billing","job_id":100009,"job":"billing/timed-out","owner":"","reason":"it outlasted its timeout of 1 s","run_id":100000016,"run_state":"timed_out","due_at":"2026-12-30T00:16:19.345Z","attempts":1,"attempt_id":100000016,"executor":"http://127.0.0.1:43217/","failures":1,"flapping":false,"affected_jobs":0,"unrecovered_jobs":0,"opened_at":"2026-12-30T00:16:20.396Z","latest_at":"2026-12-30T00:16:20.396Z","acknowledged_by":null,"acknowledged_at":null,"silenced_by":null,"silenced_until":null,"ending":null,"ended_at":null,"closed_at":null},"jobs":[],"log_lines":20}','sent',1,1798589780913,NULL);
INSERT INTO "deliveries" VALUES(5,1,'',5,1798589781400,'{"event":"closed","incident":{"id":5,"kind":"failed","state":"closed","group":"billing","job_id":100009,"job":"billing/timed-out","owner":"","reason":"it outlasted its timeout of 1 s","run_id":100000016,"run_state":"timed_out","due_at":"2026-12-30T00:16:19.345Z","attempts":1,"attempt_id":100000016,"executor":"http://127.0.0.1:43217/","failures":1,"flapping":false,"affected_jobs":0,"unrecovered_jobs":0,"opened_at":"2026-12-30T00:16:20.396Z","latest_at":"2026-12-30T00:16:20.396Z","acknowledged_by":null,"acknowledged_at":null,"silenced_by":null,"silenced_until":null,"ending":{"type":"by_hand","by":"token recorder"},"ended_at":"2026-12-30T00:16:21.4Z","closed_at":"2026-12-30T00:16:21.4Z"},"jobs":[],"log_lines":20}','sent',1,1798589781954,NULL);
INSERT INTO "deliveries" VALUES(6,2,'',6,1798589781417,'{"event":"opened","incident":{"id":6,"kind":"failed","state":"open","group":"by-hand","job_id":100011,"job":"by-hand/refused","owner":"","reason":"http://127.0.0.1:36563/ refused it: this executor has no handler named \"unknown\"; it has none","run_id":100000019,"run_state":"failed","due_at":"2026-12-30T00:16:20.981Z","attempts":1,"attempt_id":100000019,"executor":"http://127.0.0.1:36563/","failures":1,"flapping":false,"affected_jobs":0,"unrecovered_jobs":0,"opened_at":"2026-12-30T00:16:20.988Z","latest_at":"2026-12-30T00:16:20.988Z","acknowledged_by":null,"acknowledged_at":null,"silenced_by":null,"silenced_until":null,"ending":null,"ended_at":null,"closed_at":null},"jobs":[],"log_lines":20}','waiting',4,1798589816680,'the receiver answered HTTP 500 ({})');
INSERT INTO "deliveries" VALUES(7,1,'',7,1798589781935,'{"event":"opened","incident":{"id":7,"kind":"failed","state":"open","group":"billing","job_id":100016,"job":"billing/refunds","owner":"","reason":"exit code 1","run_id":100000028,"run_state":"failed","due_at":"2026-12-30T00:16:21.594Z","attempts":1,"attempt_id":100000028,"executor":"http://127.0.0.1:39907/","failures":1,"flapping":false,"affected_jobs":0,"unrecovered_jobs":0,"opened_at":"2026-12-30T00:16:21.623Z","latest_at":"2026-12-30T00:16:21.623Z","acknowledged_by":null,"acknowledged_at":null,"silenced_by":null,"silenced_until":null,"ending":null,"ended_at":null,"closed_at":null},"jobs":[],"log_lines":20}','sent',1,1798589782997,NULL);
INSERT INTO "deliveries" VALUES(8,1,'',7,1798589781935,'{"event":"recovered","incident":{"id":7,"kind":"failed","state":"closed","group":"billing","job_id":100016,"job":"billing/refunds","owner":"","reason":"exit code 1","run_id":100000032,"run_state":"failed","due_at":"2026-12-30T00:16:21.714Z","attempts":1,"attempt_id":100000032,"executor":"http://127.0.0.1:43217/","failures":2,"flapping":false,"affected_jobs":0,"unrecovered_jobs":0,"opened_at":"2026-12-30T00:16:21.623Z","latest_at":"2026-12-30T00:16:21.753Z","acknowledged_by":null,"acknowledged_at":null,"silenced_by":null,"silenced_until":null,"ending":{"type":"succeeded","run_id":100000034},"ended_at":"2026-12-30T00:16:21.935Z","closed_at":"2026-12-30T00:16:21.935Z"},"jobs":[],"log_lines":20}','sent',1,1798589784017,NULL);
INSERT INTO "deliveries" VALUES(9,1,'',8,1798589782456,'{"event":"opened","incident":{"id":8,"kind":"failed","state":"open","group":"billing","job_id":100018,"job":"billing/cleared-child","owner":"","reason":"exit code 3: cannot close","run_id":100000039,"run_state":"failed","due_at":"2026-12-30T00:16:22.158Z","attempts":1,"attempt_id":100000039,"executor":"http://127.0.0.1:43217/","failures":1,"flapping":false,"affected_jobs":0,"unrecovered_jobs":0,"opened_at":"2026-12-30T00:16:22.188Z","latest_at":"2026-12-30T00:16:22.188Z","acknowledged_by":null,"acknowledged_at":null,"silenced_by":null,"silenced_until":null,"ending":null,"ended_at":null,"closed_at":null},"jobs":[],"log_lines":20}','sent',1,1798589785033,NULL);
INSERT INTO "deliveries" VALUES(10,1,'',9,1798589794534,'{"event":"opened","incident":{"id":9,"kind":"failed","state":"open","group":"billing","job_id":100021,"job":"billing/daily-failing","owner":"","reason":"exit code 3: cannot close 2026-12-30","run_id":100000043,"run_state":"failed","due_at":"2026-12-30T00:16:34Z","attempts":1,"attempt_id":100000043,"executor":"http://127.0.0.1:39907/","failures":1,"flapping":false,"affected_jobs":0,"unrecovered_jobs":0,"opened_at":"2026-12-30T00:16:34.04Z","latest_at":"2026-12-30T00:16:34.04Z","acknowledged_by":null,"acknowledged_at":null,"silenced_by":null,"silenced_until":null,"ending":null,"ended_at":null,"closed_at":null},"jobs":[],"log_lines":20}','sent',1,1798589794543,NULL);
INSERT INTO "deliveries" VALUES(11,1,'',10,1798589816665,'{"event":"opened","incident":{"id":10,"kind":"missed","state":"open","group":"billing","job_id":100042,"job":"billing/missed-skip","owner":"","reason":"3 due times from 2026-12-30T00:16:48Z to 2026-12-30T00:16:50Z were missed while no admin could fire the job; the misfire policy is skip","run_id":100000075,"run_state":"skipped","due_at":"2026-12-30T00:16:48Z","attempts":0,"attempt_id":null,"executor":null,"failures":0,"flapping":false,"affected_jobs":0,"unrecovered_jobs":0,"opened_at":"2026-12-30T00:16:56.17Z","latest_at":"2026-12-30T00:16:56.17Z","acknowledged_by":null,"acknowledged_at":null,"silenced_by":null,"silenced_until":null,"ending":null,"ended_at":null,"closed_at":null},"jobs":[],"log_lines":20}','sent',1,1798589816676,NULL);
INSERT INTO "deliveries" VALUES(12,1,'',11,1798589816665,'{"event":"opened","incident":{"id":11,"kind":"missed","state":"open","group":"billing","job_id":100043,"job":"billing/missed-fire_once","owner":"","reason":"2 due times from 2026-12-30T00:16:48Z to 2026-12-30T00:16:49Z were missed while no admin could fire the job; fire_once runs only the latest","run_id":100000076,"run_state":"skipped","due_at":"2026-12-30T00:16:48Z","attempts":0,"attempt_id":null,"executor":null,"failures":0,"flapping":false,"affected_jobs":0,"unrecovered_jobs":0,"opened_at":"2026-12-30T00:16:56.17Z","latest_at":"2026-12-30T00:16:56.17Z","acknowledged_by":null,"acknowledged_at":null,"silenced_by":null,"silenced_until":null,"ending":null,"ended_at":null,"closed_at":null},"jobs":[],"log_lines":20}','sent',1,1798589817693,NULL);
CREATE TABLE executor_groups (
    id           INTEGER PRIMARY KEY,
    app          TEXT NOT NULL,
    app_key      TEXT NOT NULL UNIQUE,
    title        TEXT NOT NULL,
    sort_order   INTEGER NOT NULL,
    token        TEXT NOT NULL,
    token_number INTEGER NOT NULL DEFAULT 0,
    former_token TEXT,
    hand_entered INTEGER NOT NULL,
    resting      TEXT,
    channel_ids  TEXT
);
INSERT INTO "executor_groups" VALUES(1,'shop','shop','商店',0,'okgWNj6EZPM57Ek3iqnvUjWdx7PitNypgo3vGNcG',0,NULL,0,'[]','[]');
INSERT INTO "executor_groups" VALUES(1002,'billing','billing','账单',0,'token-of-billing',0,NULL,0,'[]','[1]');
INSERT INTO "executor_groups" VALUES(1003,'by-hand','by-hand','by-hand',0,'later-token',1,'{"token":"former-token","until":1798676173895}',1,'["http://127.0.0.1:36907/"]','[2]');
INSERT INTO "executor_groups" VALUES(1004,'gone','gone','gone',0,'token-of-gone',0,NULL,0,'[]','[]');
CREATE TABLE executors (
    group_id     INTEGER NOT NULL,
    address      TEXT NOT NULL,
    list_order   INTEGER NOT NULL,
    announcement TEXT,
    shared_token INTEGER NOT NULL,
    token_number INTEGER NOT NULL DEFAULT 0,
    last_seen_at INTEGER,
    PRIMARY KEY (group_id, address)
);
INSERT INTO "executors" VALUES(1002,'http://127.0.0.1:39907/',0,'{"protocol":1,"version":"0.1.0","incarnation":"b11425b0ce0e23cd174b11b68b03a4e4","journal":"41a64fb2305dc03be66190c69bffdfb1","handlers":[],"scripts":true}',0,0,1798589826723);
INSERT INTO "executors" VALUES(1002,'http://127.0.0.1:43217/',0,'{"protocol":1,"version":"0.1.0","incarnation":"ca7b9ffad68ff5caa4252f6754de84ea","journal":"26b3b1409e5c74625091e11e08c51b3a","handlers":[],"scripts":true}',0,0,1798589826911);
INSERT INTO "executors" VALUES(1003,'http://127.0.0.1:36563/',0,'{"protocol":1,"version":"0.1.0","incarnation":"d803a424f6d8c3cf85abdcc9288e2650","journal":"71a37b471dc475f09f984f81197ab182","handlers":[],"scripts":true}',0,1,1798589826228);
INSERT INTO "executors" VALUES(1003,'http://127.0.0.1:36907/',1,NULL,0,1,NULL);
CREATE TABLE failing_jobs (
    job_id   INTEGER PRIMARY KEY,
    run_id   INTEGER NOT NULL,
    since    INTEGER NOT NULL,
    failures INTEGER NOT NULL
);
INSERT INTO "failing_jobs" VALUES(100003,100000004,1798589774414,1);
INSERT INTO "failing_jobs" VALUES(100004,100000005,1798589775066,1);
INSERT INTO "failing_jobs" VALUES(100006,100000010,1798589776758,2);
INSERT INTO "failing_jobs" VALUES(100008,100000013,1798589779277,1);
INSERT INTO "failing_jobs" VALUES(100009,100000016,1798589780392,1);
INSERT INTO "failing_jobs" VALUES(100011,100000019,1798589780988,1);
INSERT INTO "failing_jobs" VALUES(100013,100000021,1798589781267,1);
INSERT INTO "failing_jobs" VALUES(100021,100000043,1798589794026,1);
INSERT INTO "failing_jobs" VALUES(100055,100000101,1798589821324,1);
CREATE TABLE flow_runs (
    root_id INTEGER NOT NULL,
    job_id  INTEGER NOT NULL,
    via     INTEGER NOT NULL,
    turn    INTEGER NOT NULL,
    run_id  INTEGER NOT NULL,
    fate    TEXT NOT NULL,
    stale   INTEGER NOT NULL,
    PRIMARY KEY (root_id, job_id, via, turn)
) WITHOUT ROWID;
INSERT INTO "flow_runs" VALUES(100000022,100014,0,0,100000022,'started',0);
INSERT INTO "flow_runs" VALUES(100000022,100015,0,0,100000023,'started',0);
INSERT INTO "flow_runs" VALUES(100000022,100016,0,0,100000024,'started',0);
INSERT INTO "flow_runs" VALUES(100000022,100017,0,0,100000025,'started',0);
INSERT INTO "flow_runs" VALUES(100000026,100014,0,0,100000026,'started',0);
INSERT INTO "flow_runs" VALUES(100000026,100015,0,0,100000027,'started',0);
INSERT INTO "flow_runs" VALUES(100000026,100016,0,0,100000028,'started',0);
INSERT INTO "flow_runs" VALUES(100000026,100017,0,0,100000029,'held_by_failure',0);
INSERT INTO "flow_runs" VALUES(100000030,100014,0,0,100000030,'started',0);
INSERT INTO "flow_runs" VALUES(100000030,100015,0,0,100000031,'started',0);
INSERT INTO "flow_runs" VALUES(100000030,100016,0,0,100000032,'started',0);
INSERT INTO "flow_runs" VALUES(100000030,100016,0,1,100000034,'started',0);
INSERT INTO "flow_runs" VALUES(100000030,100017,0,0,100000033,'held_by_failure',1);
INSERT INTO "flow_runs" VALUES(100000030,100017,0,1,100000035,'started',0);
INSERT INTO "flow_runs" VALUES(100000036,100015,0,0,100000036,'started',0);
INSERT INTO "flow_runs" VALUES(100000036,100017,0,0,100000037,'held',0);
INSERT INTO "flow_runs" VALUES(100000038,100018,100000038,0,100000039,'started',0);
INSERT INTO "flow_runs" VALUES(100000038,100019,0,0,100000038,'started',0);
INSERT INTO "flow_runs" VALUES(100000040,100018,100000040,0,100000041,'started',0);
INSERT INTO "flow_runs" VALUES(100000040,100019,0,0,100000040,'started',0);
INSERT INTO "flow_runs" VALUES(100000058,100027,100000058,0,100000062,'started',0);
INSERT INTO "flow_runs" VALUES(100000058,100028,0,0,100000058,'started',0);
INSERT INTO "flow_runs" VALUES(100000081,100027,100000081,0,100000082,'started',0);
INSERT INTO "flow_runs" VALUES(100000081,100028,0,0,100000081,'started',0);
INSERT INTO "flow_runs" VALUES(100000083,100027,100000083,0,100000084,'started',0);
INSERT INTO "flow_runs" VALUES(100000083,100028,0,0,100000083,'started',0);
INSERT INTO "flow_runs" VALUES(100000085,100027,100000085,0,100000086,'started',0);
INSERT INTO "flow_runs" VALUES(100000085,100028,0,0,100000085,'started',0);
CREATE TABLE flow_steps (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    root_id INTEGER NOT NULL,
    run_id  INTEGER NOT NULL
);
INSERT INTO "flow_steps" VALUES(29,100000100,100000100);
CREATE TABLE flows (
    root_id    INTEGER PRIMARY KEY,
    job_id     INTEGER NOT NULL,
    due_at     INTEGER NOT NULL,
    created_at INTEGER NOT NULL,
    links      TEXT NOT NULL
);
INSERT INTO "flows" VALUES(100000022,100014,1798589781464,1798589781481,'[{"parent":100014,"child":100015,"when":"all_succeeded"},{"parent":100015,"child":100017,"when":"all_succeeded"},{"parent":100016,"child":100017,"when":"all_succeeded"},{"parent":100014,"child":100016,"when":"all_succeeded"}]');
INSERT INTO "flows" VALUES(100000026,100014,1798589781594,1798589781611,'[{"parent":100014,"child":100016,"when":"all_succeeded"},{"parent":100014,"child":100015,"when":"all_succeeded"},{"parent":100015,"child":100017,"when":"all_succeeded"},{"parent":100016,"child":100017,"when":"all_succeeded"}]');
INSERT INTO "flows" VALUES(100000030,100014,1798589781714,1798589781732,'[{"parent":100015,"child":100017,"when":"all_succeeded"},{"parent":100016,"child":100017,"when":"all_succeeded"},{"parent":100014,"child":100016,"when":"all_succeeded"},{"parent":100014,"child":100015,"when":"all_succeeded"}]');
INSERT INTO "flows" VALUES(100000036,100015,1798589782010,1798589782032,'[{"parent":100015,"child":100017,"when":"all_succeeded"},{"parent":100016,"child":100017,"when":"all_succeeded"}]');
INSERT INTO "flows" VALUES(100000038,100019,1798589782158,1798589782176,'[{"parent":100019,"child":100018}]');
INSERT INTO "flows" VALUES(100000040,100019,1798589782283,1798589782310,'[{"parent":100019,"child":100018}]');
INSERT INTO "flows" VALUES(100000058,100028,1798589796000,1798589796121,'[{"parent":100028,"child":100027}]');
INSERT INTO "flows" VALUES(100000081,100028,1798244196000,1798589816313,'[{"parent":100028,"child":100027}]');
INSERT INTO "flows" VALUES(100000083,100028,1798330596000,1798589816347,'[{"parent":100028,"child":100027}]');
INSERT INTO "flows" VALUES(100000085,100028,1798416996000,1798589816383,'[{"parent":100028,"child":100027}]');
CREATE TABLE import_memos (
    kind TEXT NOT NULL,
    id   INTEGER NOT NULL,
    memo TEXT NOT NULL,
    PRIMARY KEY (kind, id)
);
INSERT INTO "import_memos" VALUES('reservation',0,'{"group_ids":[{"start":1,"end":1001}]}');
INSERT INTO "import_memos" VALUES('group',1,'{"prints":{"addresses":"4f53cda18c2baa0c","title":"58d0115eb9bcf9e7"},"cron_zone":"Asia/Shanghai","has_moved":false}');
INSERT INTO "import_memos" VALUES('user',2,'{"name":"li","prints":{"administrator":"fcbcf165908dd18a","groups":"080a9ed428559ef6"}}');
INSERT INTO "import_memos" VALUES('job',1,'{"prints":{"alarm":"4f53cda18c2baa0c","blocking":"96770d724d1c7cac","children":"038966de9f6b9a90","description":"12ae32cb1ec02d01","group":"6b86b273ff34fce1","misfire":"3fcfe71c199e24d6","name":"f7bf25ae5983d7e9","owner":"1ea6195641de50de","params":"12ae32cb1ec02d01","retries":"5feceb66ffc86f38","routing":"de5f2cbf4c10a0d1","schedule":"b88360a7e215869a","task":"430b9cfa89d60606","timeout":"74234e98afe7498f"},"created_at":1767254400000,"started":{"seen_at":1798589773373,"next_due_at":null}}');
INSERT INTO "import_memos" VALUES('job',2,'{"prints":{"alarm":"4f53cda18c2baa0c","blocking":"96770d724d1c7cac","children":"4f53cda18c2baa0c","description":"12ae32cb1ec02d01","group":"6b86b273ff34fce1","misfire":"3fcfe71c199e24d6","name":"badc5cf6fb16e87f","owner":"1ea6195641de50de","params":"12ae32cb1ec02d01","retries":"5feceb66ffc86f38","routing":"de5f2cbf4c10a0d1","schedule":"74234e98afe7498f","task":"430b9cfa89d60606","timeout":"74234e98afe7498f"},"created_at":1767254400000}');
CREATE TABLE incidents (
    id        INTEGER PRIMARY KEY,
    group_id  INTEGER NOT NULL,
    job_id    INTEGER NOT NULL,
    closed_at INTEGER NOT NULL,
    wake_at   INTEGER,
    details   TEXT NOT NULL
);
INSERT INTO "incidents" VALUES(1,1004,100003,0,1798593374834,'{"id":1,"subject":{"job":100003},"group_id":1004,"name":"gone/copied","owner":"","opened_at":1798589774422,"closed_at":null,"trouble":{"kind":"failed","at":1798589774422,"reason":"exit code 1","run_id":100000004,"run_state":"failed","due_at":1798589774398,"attempts":1,"attempt_id":100000004,"executor":"http://127.0.0.1:38163/","in_a_row":1,"is_the_jobs_own":true},"failures":1,"is_flapping":false,"acknowledged":null,"silenced":null,"calm":null,"absorbed":[],"unhealed":[],"runs":[100000004,100000004],"kinds":["failed"],"needs_relief":true,"slow_runs":[],"remind_at":1798593374834,"has_news":false}');
INSERT INTO "incidents" VALUES(2,1004,0,0,1798593375342,'{"id":2,"subject":{"group":1004},"group_id":1004,"name":"gone","owner":"","opened_at":1798589775084,"closed_at":null,"trouble":{"kind":"no_executors","at":1798589775084,"reason":"no executor is online in group gone","run_id":null,"run_state":null,"due_at":null,"attempts":0,"attempt_id":null,"executor":null,"in_a_row":0,"is_the_jobs_own":false},"failures":1,"is_flapping":false,"acknowledged":null,"silenced":null,"calm":null,"absorbed":[100004],"unhealed":[100004],"runs":[100000005,100000005],"kinds":["no_executors"],"needs_relief":true,"slow_runs":[],"remind_at":1798593375342,"has_news":true}');
INSERT INTO "incidents" VALUES(3,1002,100006,0,NULL,'{"id":3,"subject":{"job":100006},"group_id":1002,"name":"billing/dated","owner":"","opened_at":1798589776762,"closed_at":null,"trouble":{"kind":"failed","at":1798589776884,"reason":"exit code 3: cannot close day 2026-12-30","run_id":100000010,"run_state":"failed","due_at":1798589776864,"attempts":1,"attempt_id":100000010,"executor":"http://127.0.0.1:39907/","in_a_row":2,"is_the_jobs_own":true},"failures":2,"is_flapping":false,"acknowledged":{"by":"token recorder","at":1798589781386},"silenced":null,"calm":null,"absorbed":[],"unhealed":[],"runs":[100000009,100000010],"kinds":["failed"],"needs_relief":true,"slow_runs":[],"remind_at":1798593376867,"has_news":true}');
INSERT INTO "incidents" VALUES(4,1002,100008,0,1798762581000,'{"id":4,"subject":{"job":100008},"group_id":1002,"name":"billing/broadcast","owner":"","opened_at":1798589779281,"closed_at":null,"trouble":{"kind":"failed","at":1798589779281,"reason":"1 of 2 shards did not succeed; shard 1: exit code 1","run_id":100000013,"run_state":"failed","due_at":1798589778164,"attempts":2,"attempt_id":100000015,"executor":"http://127.0.0.1:43217/","in_a_row":1,"is_the_jobs_own":true},"failures":1,"is_flapping":false,"acknowledged":null,"silenced":{"by":"token recorder","at":1798762581000},"calm":null,"absorbed":[],"unhealed":[],"runs":[100000013,100000013],"kinds":["failed"],"needs_relief":true,"slow_runs":[],"remind_at":1798762581000,"has_news":false}');
INSERT INTO "incidents" VALUES(5,1002,100009,1798589781400,NULL,'{"id":5,"subject":{"job":100009},"group_id":1002,"name":"billing/timed-out","owner":"","opened_at":1798589780396,"closed_at":1798589781400,"trouble":{"kind":"failed","at":1798589780396,"reason":"it outlasted its timeout of 1 s","run_id":100000016,"run_state":"timed_out","due_at":1798589779345,"attempts":1,"attempt_id":100000016,"executor":"http://127.0.0.1:43217/","in_a_row":1,"is_the_jobs_own":true},"failures":1,"is_flapping":false,"acknowledged":null,"silenced":null,"calm":[1798589781400,{"type":"by_hand","by":"token recorder"}],"absorbed":[],"unhealed":[],"runs":[100000016,100000016],"kinds":["failed"],"needs_relief":true,"slow_runs":[],"remind_at":1798593380905,"has_news":false}');
INSERT INTO "incidents" VALUES(6,1003,100011,0,1798593381417,'{"id":6,"subject":{"job":100011},"group_id":1003,"name":"by-hand/refused","owner":"","opened_at":1798589780988,"closed_at":null,"trouble":{"kind":"failed","at":1798589780988,"reason":"http://127.0.0.1:36563/ refused it: this executor has no handler named \"unknown\"; it has none","run_id":100000019,"run_state":"failed","due_at":1798589780981,"attempts":1,"attempt_id":100000019,"executor":"http://127.0.0.1:36563/","in_a_row":1,"is_the_jobs_own":true},"failures":1,"is_flapping":false,"acknowledged":null,"silenced":null,"calm":null,"absorbed":[],"unhealed":[],"runs":[100000019,100000019],"kinds":["failed"],"needs_relief":true,"slow_runs":[],"remind_at":1798593381417,"has_news":false}');
INSERT INTO "incidents" VALUES(7,1002,100016,1798589781935,NULL,'{"id":7,"subject":{"job":100016},"group_id":1002,"name":"billing/refunds","owner":"","opened_at":1798589781623,"closed_at":1798589781935,"trouble":{"kind":"failed","at":1798589781753,"reason":"exit code 1","run_id":100000032,"run_state":"failed","due_at":1798589781714,"attempts":1,"attempt_id":100000032,"executor":"http://127.0.0.1:43217/","in_a_row":2,"is_the_jobs_own":true},"failures":2,"is_flapping":false,"acknowledged":null,"silenced":null,"calm":[1798589781935,{"type":"succeeded","run_id":100000034}],"absorbed":[],"unhealed":[],"runs":[100000028,100000032],"kinds":["failed"],"needs_relief":false,"slow_runs":[],"remind_at":1798593381935,"has_news":true}');
INSERT INTO "incidents" VALUES(8,1002,100018,0,1798593382456,'{"id":8,"subject":{"job":100018},"group_id":1002,"name":"billing/cleared-child","owner":"","opened_at":1798589782188,"closed_at":null,"trouble":{"kind":"failed","at":1798589782326,"reason":"exit code 3: cannot close","run_id":100000041,"run_state":"failed","due_at":1798589782283,"attempts":1,"attempt_id":100000041,"executor":"http://127.0.0.1:39907/","in_a_row":2,"is_the_jobs_own":true},"failures":2,"is_flapping":false,"acknowledged":null,"silenced":null,"calm":null,"absorbed":[],"unhealed":[],"runs":[100000039,100000041],"kinds":["failed"],"needs_relief":true,"slow_runs":[],"remind_at":1798593382456,"has_news":true}');
INSERT INTO "incidents" VALUES(9,1002,100021,0,1798593394534,'{"id":9,"subject":{"job":100021},"group_id":1002,"name":"billing/daily-failing","owner":"","opened_at":1798589794040,"closed_at":null,"trouble":{"kind":"failed","at":1798589794040,"reason":"exit code 3: cannot close 2026-12-30","run_id":100000043,"run_state":"failed","due_at":1798589794000,"attempts":1,"attempt_id":100000043,"executor":"http://127.0.0.1:39907/","in_a_row":1,"is_the_jobs_own":true},"failures":1,"is_flapping":false,"acknowledged":null,"silenced":null,"calm":null,"absorbed":[],"unhealed":[],"runs":[100000043,100000043],"kinds":["failed"],"needs_relief":true,"slow_runs":[],"remind_at":1798593394534,"has_news":false}');
INSERT INTO "incidents" VALUES(10,1002,100042,0,1798593416665,'{"id":10,"subject":{"job":100042},"group_id":1002,"name":"billing/missed-skip","owner":"","opened_at":1798589816170,"closed_at":null,"trouble":{"kind":"missed","at":1798589816170,"reason":"3 due times from 2026-12-30T00:16:48Z to 2026-12-30T00:16:50Z were missed while no admin could fire the job; the misfire policy is skip","run_id":100000075,"run_state":"skipped","due_at":1798589808000,"attempts":0,"attempt_id":null,"executor":null,"in_a_row":0,"is_the_jobs_own":false},"failures":0,"is_flapping":false,"acknowledged":null,"silenced":null,"calm":null,"absorbed":[],"unhealed":[],"runs":[100000075,100000075],"kinds":["missed"],"needs_relief":true,"slow_runs":[],"remind_at":1798593416665,"has_news":false}');
INSERT INTO "incidents" VALUES(11,1002,100043,1798589816665,NULL,'{"id":11,"subject":{"job":100043},"group_id":1002,"name":"billing/missed-fire_once","owner":"","opened_at":1798589816170,"closed_at":1798589816665,"trouble":{"kind":"missed","at":1798589816170,"reason":"2 due times from 2026-12-30T00:16:48Z to 2026-12-30T00:16:49Z were missed while no admin could fire the job; fire_once runs only the latest","run_id":100000076,"run_state":"skipped","due_at":1798589808000,"attempts":0,"attempt_id":null,"executor":null,"in_a_row":0,"is_the_jobs_own":false},"failures":0,"is_flapping":false,"acknowledged":null,"silenced":null,"calm":[1798589816665,{"type":"succeeded","run_id":100000077}],"absorbed":[],"unhealed":[],"runs":[100000076,100000076],"kinds":["missed"],"needs_relief":false,"slow_runs":[],"remind_at":1798593416665,"has_news":false}');
CREATE TABLE job_cursors (
    job_id         INTEGER PRIMARY KEY,
    revision       INTEGER NOT NULL,
    next_due_at    INTEGER,
    planned_at     INTEGER NOT NULL DEFAULT 0,
    last_run_id    INTEGER,
    awaited_run_id INTEGER,
    succeeded_at   INTEGER,
    entangled      INTEGER NOT NULL,
    alarmed        INTEGER NOT NULL DEFAULT 0,
    routing_memory TEXT NOT NULL
);
INSERT INTO "job_cursors" VALUES(1,1,NULL,1798589773473,1,NULL,NULL,0,0,'{}');
INSERT INTO "job_cursors" VALUES(2,1,NULL,1798589773473,2,NULL,NULL,0,0,'{}');
INSERT INTO "job_cursors" VALUES(100003,1,NULL,1798589774209,100000004,NULL,1798589774290,0,1,'{"turn":2}');
INSERT INTO "job_cursors" VALUES(100004,1,NULL,1798589774237,100000005,NULL,NULL,0,1,'{"turn":1}');
INSERT INTO "job_cursors" VALUES(100005,1,NULL,1798589776481,100000008,NULL,1798589776515,0,0,'{"turn":3}');
INSERT INTO "job_cursors" VALUES(100006,1,NULL,1798589776741,100000010,NULL,NULL,0,1,'{"turn":2}');
INSERT INTO "job_cursors" VALUES(100007,1,NULL,1798589776984,100000011,NULL,1798589778050,0,0,'{"turn":2,"scores":[["http://127.0.0.1:39907/",2],["http://127.0.0.1:43217/",1]]}');
INSERT INTO "job_cursors" VALUES(100008,1,NULL,1798589778157,100000013,NULL,NULL,0,1,'{}');
INSERT INTO "job_cursors" VALUES(100009,1,NULL,1798589779339,100000016,NULL,NULL,0,1,'{"turn":1,"scores":[["http://127.0.0.1:39907/",0],["http://127.0.0.1:43217/",1]]}');
INSERT INTO "job_cursors" VALUES(100010,1,NULL,1798589780504,100000018,NULL,NULL,0,0,'{}');
INSERT INTO "job_cursors" VALUES(100011,1,NULL,1798589780975,100000019,NULL,NULL,0,1,'{"turn":1}');
INSERT INTO "job_cursors" VALUES(100012,4,NULL,1798589781098,100000020,NULL,1798589781120,0,0,'{"turn":1}');
INSERT INTO "job_cursors" VALUES(100013,1,NULL,1798589781248,100000021,NULL,NULL,0,1,'{"turn":1}');
INSERT INTO "job_cursors" VALUES(100014,1,NULL,1798589781427,100000030,NULL,1798589781477,0,0,'{"turn":3}');
INSERT INTO "job_cursors" VALUES(100015,1,NULL,1798589781437,100000036,NULL,1798589781502,0,0,'{"turn":4}');
INSERT INTO "job_cursors" VALUES(100016,3,NULL,1798589781446,100000034,NULL,1798589781496,0,0,'{"turn":4}');
INSERT INTO "job_cursors" VALUES(100017,1,NULL,1798589781457,100000037,NULL,1798589781523,0,0,'{"turn":2}');
INSERT INTO "job_cursors" VALUES(100018,1,NULL,1798589782140,NULL,NULL,NULL,0,1,'{"turn":2}');
INSERT INTO "job_cursors" VALUES(100019,1,NULL,1798589782149,100000040,NULL,1798589782171,0,0,'{"turn":2}');
INSERT INTO "job_cursors" VALUES(100020,1,1798676194000,1798589794000,100000042,NULL,1798589794035,0,0,'{"turn":1}');
INSERT INTO "job_cursors" VALUES(100021,1,1798676194000,1798589794000,100000043,NULL,NULL,0,1,'{"turn":1}');
INSERT INTO "job_cursors" VALUES(100022,1,NULL,1798589798000,100000065,NULL,1798589794035,0,0,'{"turn":3}');
INSERT INTO "job_cursors" VALUES(100023,1,1798593394000,1798589794000,100000045,NULL,1798589794030,0,0,'{"turn":1}');
INSERT INTO "job_cursors" VALUES(100024,1,NULL,1798589800003,100000069,NULL,1798589794035,0,0,'{"turn":3}');
INSERT INTO "job_cursors" VALUES(100025,1,NULL,1798589794000,100000047,NULL,1798589794030,0,0,'{"turn":1}');
INSERT INTO "job_cursors" VALUES(100026,1,1798848994000,1798589782751,NULL,NULL,NULL,0,0,'{}');
INSERT INTO "job_cursors" VALUES(100027,1,NULL,1798589782765,100000086,NULL,1798589796154,0,0,'{"turn":4}');
INSERT INTO "job_cursors" VALUES(100028,1,1798676196000,1798589796002,100000085,NULL,1798589796069,0,0,'{"turn":4}');
INSERT INTO "job_cursors" VALUES(100029,1,NULL,1798589804002,100000073,NULL,1798589798107,0,0,'{"turn":4}');
INSERT INTO "job_cursors" VALUES(100030,1,NULL,1798589800003,100000071,NULL,1798589796069,0,0,'{"turn":3}');
INSERT INTO "job_cursors" VALUES(100031,1,1798591607000,1798589782856,NULL,NULL,NULL,0,0,'{}');
INSERT INTO "job_cursors" VALUES(100032,2,1798676204000,1798589804002,100000074,NULL,1798589794035,0,0,'{"turn":2}');
INSERT INTO "job_cursors" VALUES(100033,2,1798676194000,1798589794079,NULL,NULL,NULL,0,0,'{}');
INSERT INTO "job_cursors" VALUES(100034,1,1798676194000,1798589794000,100000049,NULL,1798589794035,0,0,'{"turn":1}');
INSERT INTO "job_cursors" VALUES(100035,1,1801181794000,1798589794000,100000050,NULL,1798589794030,0,0,'{"turn":1}');
INSERT INTO "job_cursors" VALUES(100036,1,1798676197000,1798589797001,100000064,NULL,1798589797027,0,0,'{"turn":1}');
INSERT INTO "job_cursors" VALUES(100037,1,1798676194000,1798589794000,100000051,NULL,NULL,0,0,'{}');
INSERT INTO "job_cursors" VALUES(100038,1,NULL,1798589798000,100000052,NULL,NULL,0,0,'{}');
INSERT INTO "job_cursors" VALUES(100039,1,NULL,1798589798000,100000053,NULL,NULL,0,0,'{}');
INSERT INTO "job_cursors" VALUES(100040,1,NULL,1798589796002,100000060,NULL,1798589794035,0,0,'{"turn":3}');
INSERT INTO "job_cursors" VALUES(100041,1,NULL,1798589798000,100000068,NULL,1798589794030,0,0,'{"turn":3}');
INSERT INTO "job_cursors" VALUES(100042,1,NULL,1798589816170,100000075,NULL,NULL,0,1,'{}');
INSERT INTO "job_cursors" VALUES(100043,1,NULL,1798589816170,100000077,NULL,1798589816202,0,0,'{"turn":1}');
INSERT INTO "job_cursors" VALUES(100044,1,NULL,1798589816170,100000080,NULL,1798589816198,0,0,'{"turn":3}');
INSERT INTO "job_cursors" VALUES(100045,1,1798611416000,1798589816513,NULL,NULL,1798589816538,0,0,'{"turn":3}');
INSERT INTO "job_cursors" VALUES(100046,1,1798611416000,1798589816754,100000090,NULL,NULL,0,0,'{"turn":1}');
INSERT INTO "job_cursors" VALUES(100047,1,1798611416000,1798589817002,100000092,NULL,1798589817026,0,0,'{"turn":2}');
INSERT INTO "job_cursors" VALUES(100048,1,NULL,1798589817127,NULL,NULL,NULL,0,0,'{}');
INSERT INTO "job_cursors" VALUES(100049,1,1798676221000,1798589821004,100000099,NULL,NULL,0,0,'{}');
INSERT INTO "job_cursors" VALUES(100050,1,NULL,1798589818000,100000097,100000097,NULL,0,0,'{"turn":1}');
INSERT INTO "job_cursors" VALUES(100051,1,NULL,1798589817152,100000094,NULL,NULL,0,0,'{"turn":1}');
INSERT INTO "job_cursors" VALUES(100052,1,NULL,1798589817487,100000095,NULL,NULL,0,0,'{"turn":1}');
INSERT INTO "job_cursors" VALUES(100053,1,NULL,1798589821169,NULL,NULL,NULL,0,0,'{}');
INSERT INTO "job_cursors" VALUES(100054,1,NULL,1798589821178,100000100,NULL,1798589821209,0,0,'{"turn":1}');
INSERT INTO "job_cursors" VALUES(100055,1,NULL,1798589821309,100000101,NULL,NULL,0,1,'{"turn":1}');
INSERT INTO "job_cursors" VALUES(100056,1,NULL,1798589821429,100000102,NULL,1798589821449,0,0,'{"turn":1}');
CREATE TABLE job_links (
    owner_id  INTEGER NOT NULL,
    parent_id INTEGER NOT NULL,
    child_id  INTEGER NOT NULL,
    waits     TEXT,
    PRIMARY KEY (owner_id, parent_id, child_id)
);
INSERT INTO "job_links" VALUES(1,1,2,NULL);
INSERT INTO "job_links" VALUES(100015,100014,100015,'all_succeeded');
INSERT INTO "job_links" VALUES(100016,100014,100016,'all_succeeded');
INSERT INTO "job_links" VALUES(100017,100015,100017,'all_succeeded');
INSERT INTO "job_links" VALUES(100017,100016,100017,'all_succeeded');
INSERT INTO "job_links" VALUES(100019,100019,100018,NULL);
INSERT INTO "job_links" VALUES(100028,100028,100027,NULL);
INSERT INTO "job_links" VALUES(100049,100049,100048,NULL);
INSERT INTO "job_links" VALUES(100054,100054,100053,NULL);
CREATE TABLE job_revisions (
    job_id          INTEGER NOT NULL,
    revision        INTEGER NOT NULL,
    group_id        INTEGER NOT NULL,
    spec            TEXT NOT NULL,
    child_ids       TEXT NOT NULL,
    parent_ids      TEXT,
    task_changed_at INTEGER NOT NULL,
    author          TEXT NOT NULL,
    remark          TEXT,
    saved_at        INTEGER NOT NULL,
    PRIMARY KEY (job_id, revision)
);
INSERT INTO "job_revisions" VALUES(1,1,1,'{"group":"shop","name":"imported","description":"","owner":"li","tags":[],"enabled":false,"schedule":{"type":"cron","expression":"0 0 2 * * ?","zone":"Asia/Shanghai"},"task":{"type":"handler","name":"work"},"params":"","routing":"first","blocking":"serial","misfire":"skip","retry":{"count":0,"delay_seconds":10},"children":["shop/imported-child"],"alarm":{"emails":[]},"copy_logs":"failed"}','[2]','[]',1798589773396,'XXL-JOB','imported',1798589773396);
INSERT INTO "job_revisions" VALUES(2,1,1,'{"group":"shop","name":"imported-child","description":"","owner":"li","tags":[],"enabled":false,"task":{"type":"handler","name":"work"},"params":"","routing":"first","blocking":"serial","misfire":"skip","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}','[]','[]',1798589773396,'XXL-JOB','imported',1798589773396);
INSERT INTO "job_revisions" VALUES(100003,1,1004,'{"group":"gone","name":"copied","description":"","owner":"","tags":[],"enabled":false,"task":{"type":"script","language":"shell","source":"echo \"belfry-result: code $1\"; exit \"$1\""},"params":"","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"all"}','[]','[]',1798589774208,'token recorder','',1798589774208);
INSERT INTO "job_revisions" VALUES(100004,1,1004,'{"group":"gone","name":"lost","description":"","owner":"","tags":[],"enabled":false,"task":{"type":"script","language":"shell","source":"echo working; while kill -0 $PPID 2>/dev/null; do sleep 0.5; done"},"params":"","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}','[]','[]',1798589774236,'token recorder','',1798589774236);
INSERT INTO "job_revisions" VALUES(100005,1,1002,'{"group":"billing","name":"typed","description":"","owner":"Payments","tags":["finance","月末"],"enabled":true,"task":{"type":"script","language":"shell","source":"echo \"$1\""},"params":"${belfry.due_at:%F}","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}','[]','[]',1798589776478,'token recorder','',1798589776478);
INSERT INTO "job_revisions" VALUES(100006,1,1002,'{"group":"billing","name":"dated","description":"","owner":"","tags":[],"enabled":true,"task":{"type":"script","language":"shell","source":"echo \"cannot close $1\" >&2; exit 3"},"params":"day ${belfry.due_at:%F}","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":["a@example.com"]},"copy_logs":"failed"}','[]','[]',1798589776740,'token recorder','',1798589776740);
INSERT INTO "job_revisions" VALUES(100007,1,1002,'{"group":"billing","name":"retried","description":"","owner":"","tags":[],"enabled":true,"task":{"type":"script","language":"shell","source":"[ \"$BELFRY_ATTEMPT\" = 2 ]"},"params":"","routing":"lru","blocking":"serial","misfire":"fire_once","retry":{"count":1,"delay_seconds":1},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}','[]','[]',1798589776984,'token recorder','',1798589776984);
INSERT INTO "job_revisions" VALUES(100008,1,1002,'{"group":"billing","name":"broadcast","description":"","owner":"","tags":[],"enabled":true,"task":{"type":"script","language":"shell","source":"exit \"$2\""},"params":"","routing":"broadcast","blocking":"serial","misfire":"fire_once","retry":{"count":1,"delay_seconds":1},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}','[]','[]',1798589778156,'token recorder','',1798589778156);
INSERT INTO "job_revisions" VALUES(100009,1,1002,'{"group":"billing","name":"timed-out","description":"","owner":"","tags":[],"enabled":true,"task":{"type":"script","language":"shell","source":"echo working; while kill -0 $PPID 2>/dev/null; do sleep 0.5; done"},"params":"","routing":"lfu","blocking":"serial","misfire":"fire_once","timeout_seconds":1,"retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}','[]','[]',1798589779338,'token recorder','',1798589779338);
INSERT INTO "job_revisions" VALUES(100010,1,1002,'{"group":"billing","name":"killed","description":"","owner":"","tags":[],"enabled":true,"task":{"type":"script","language":"shell","source":"echo working; while kill -0 $PPID 2>/dev/null; do sleep 0.5; done"},"params":"","routing":"first","blocking":"discard_later","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}','[]','[]',1798589780504,'token recorder','',1798589780504);
INSERT INTO "job_revisions" VALUES(100011,1,1003,'{"group":"by-hand","name":"refused","description":"","owner":"","tags":[],"enabled":true,"task":{"type":"handler","name":"unknown"},"params":"","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}','[]','[]',1798589780974,'token recorder','',1798589780974);
INSERT INTO "job_revisions" VALUES(100012,1,1002,'{"group":"billing","name":"revised","description":"","owner":"","tags":[],"enabled":true,"task":{"type":"script","language":"shell","source":"echo \"$1\""},"params":"","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}','[]','[]',1798589781097,'token recorder','',1798589781097);
INSERT INTO "job_revisions" VALUES(100012,2,1002,'{"group":"billing","name":"revised","description":"Second thoughts","owner":"","tags":[],"enabled":true,"task":{"type":"script","language":"shell","source":"echo \"$1\""},"params":"2","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}','[]','[]',1798589781097,'token recorder','edited',1798589781224);
INSERT INTO "job_revisions" VALUES(100012,3,1002,'{"group":"billing","name":"revised","description":"","owner":"","tags":[],"enabled":true,"task":{"type":"script","language":"shell","source":"echo \"$1\""},"params":"","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}','[]','[]',1798589781097,'token recorder','Reverted to revision 1',1798589781233);
INSERT INTO "job_revisions" VALUES(100012,4,1002,'{"group":"billing","name":"revised","description":"","owner":"","tags":[],"enabled":false,"task":{"type":"script","language":"shell","source":"echo \"$1\""},"params":"","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}','[]','[]',1798589781097,'token recorder','',1798589781240);
INSERT INTO "job_revisions" VALUES(100013,1,1002,'{"group":"billing","name":"deleted","description":"","owner":"","tags":[],"enabled":true,"task":{"type":"script","language":"shell","source":"echo \"cannot close $1\" >&2; exit 3"},"params":"","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}','[]','[]',1798589781248,'token recorder','',1798589781248);
INSERT INTO "job_revisions" VALUES(100014,1,1002,'{"group":"billing","name":"extract","description":"","owner":"","tags":[],"enabled":true,"task":{"type":"script","language":"shell","source":"echo \"$1\""},"params":"","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}','[]','[]',1798589781427,'token recorder','',1798589781427);
INSERT INTO "job_revisions" VALUES(100015,1,1002,'{"group":"billing","name":"sales","description":"","owner":"","tags":[],"enabled":true,"task":{"type":"script","language":"shell","source":"echo \"belfry-result: code $1\"; exit \"$1\""},"params":"0","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"after":{"parents":["billing/extract"],"when":"all_succeeded"},"alarm":{"emails":[]},"copy_logs":"failed"}','[]','[100014]',1798589781436,'token recorder','',1798589781436);
INSERT INTO "job_revisions" VALUES(100016,1,1002,'{"group":"billing","name":"refunds","description":"","owner":"","tags":[],"enabled":true,"task":{"type":"script","language":"shell","source":"echo \"belfry-result: code $1\"; exit \"$1\""},"params":"0","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"after":{"parents":["billing/extract"],"when":"all_succeeded"},"alarm":{"emails":[]},"copy_logs":"failed"}','[]','[100014]',1798589781445,'token recorder','',1798589781445);
INSERT INTO "job_revisions" VALUES(100017,1,1002,'{"group":"billing","name":"report","description":"","owner":"","tags":[],"enabled":true,"task":{"type":"script","language":"shell","source":"echo \"$1\""},"params":"${belfry.parent_messages}","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"after":{"parents":["billing/sales","billing/refunds"],"when":"all_succeeded"},"alarm":{"emails":[]},"copy_logs":"failed"}','[]','[100015,100016]',1798589781456,'token recorder','',1798589781456);
INSERT INTO "job_revisions" VALUES(100016,2,1002,'{"group":"billing","name":"refunds","description":"","owner":"","tags":[],"enabled":true,"task":{"type":"script","language":"shell","source":"echo \"belfry-result: code $1\"; exit \"$1\""},"params":"1","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"after":{"parents":["billing/extract"],"when":"all_succeeded"},"alarm":{"emails":[]},"copy_logs":"failed"}','[]','[100014]',1798589781445,'token recorder','edited',1798589781587);
INSERT INTO "job_revisions" VALUES(100016,3,1002,'{"group":"billing","name":"refunds","description":"","owner":"","tags":[],"enabled":true,"task":{"type":"script","language":"shell","source":"echo \"belfry-result: code $1\"; exit \"$1\""},"params":"0","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"after":{"parents":["billing/extract"],"when":"all_succeeded"},"alarm":{"emails":[]},"copy_logs":"failed"}','[]','[100014]',1798589781445,'token recorder','edited',1798589781840);
INSERT INTO "job_revisions" VALUES(100018,1,1002,'{"group":"billing","name":"cleared-child","description":"","owner":"","tags":[],"enabled":true,"task":{"type":"script","language":"shell","source":"echo \"cannot close $1\" >&2; exit 3"},"params":"","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}','[]','[]',1798589782139,'token recorder','',1798589782139);
INSERT INTO "job_revisions" VALUES(100019,1,1002,'{"group":"billing","name":"cleared-parent","description":"","owner":"","tags":[],"enabled":true,"task":{"type":"script","language":"shell","source":"echo \"$1\""},"params":"","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":["billing/cleared-child"],"alarm":{"emails":[]},"copy_logs":"failed"}','[100018]','[]',1798589782148,'token recorder','',1798589782148);
INSERT INTO "job_revisions" VALUES(100020,1,1002,'{"group":"billing","name":"daily","description":"","owner":"","tags":[],"enabled":true,"schedule":{"type":"cron","expression":"34 16 8 * * ?","zone":"Asia/Shanghai"},"task":{"type":"script","language":"shell","source":"echo \"$1\""},"params":"${belfry.due_at}","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[],"deadline_seconds":600},"copy_logs":"failed"}','[]','[]',1798589782635,'token recorder','',1798589782635);
INSERT INTO "job_revisions" VALUES(100021,1,1002,'{"group":"billing","name":"daily-failing","description":"","owner":"","tags":[],"enabled":true,"schedule":{"type":"cron","expression":"34 16 8 * * ?","zone":"Asia/Shanghai"},"task":{"type":"script","language":"shell","source":"echo \"cannot close $1\" >&2; exit 3"},"params":"${belfry.due_at:%F}","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}','[]','[]',1798589782649,'token recorder','',1798589782649);
INSERT INTO "job_revisions" VALUES(100022,1,1002,'{"group":"billing","name":"rate","description":"","owner":"","tags":[],"enabled":true,"schedule":{"type":"fixed_rate","seconds":2},"starts_at":"2026-12-30T00:16:34+00:00","ends_at":"2026-12-30T00:16:38+00:00","task":{"type":"script","language":"shell","source":"echo \"$1\""},"params":"${belfry.due_at}","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}','[]','[]',1798589782664,'token recorder','',1798589782664);
INSERT INTO "job_revisions" VALUES(100023,1,1002,'{"group":"billing","name":"rate-hourly","description":"","owner":"","tags":[],"enabled":true,"schedule":{"type":"fixed_rate","seconds":3600},"starts_at":"2026-12-30T00:16:34+00:00","task":{"type":"script","language":"shell","source":"echo \"$1\""},"params":"${belfry.due_at}","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}','[]','[]',1798589782679,'token recorder','',1798589782679);
INSERT INTO "job_revisions" VALUES(100024,1,1002,'{"group":"billing","name":"delay","description":"","owner":"","tags":[],"enabled":true,"schedule":{"type":"fixed_delay","seconds":2},"starts_at":"2026-12-30T00:16:34+00:00","ends_at":"2026-12-30T00:16:40+00:00","task":{"type":"script","language":"shell","source":"echo \"$1\""},"params":"${belfry.due_at}","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}','[]','[]',1798589782697,'token recorder','',1798589782697);
INSERT INTO "job_revisions" VALUES(100025,1,1002,'{"group":"billing","name":"once","description":"","owner":"","tags":[],"enabled":true,"schedule":{"type":"once","at":"2026-12-30T00:16:34+00:00"},"task":{"type":"script","language":"shell","source":"echo \"$1\""},"params":"${belfry.due_at}","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}','[]','[]',1798589782724,'token recorder','',1798589782724);
INSERT INTO "job_revisions" VALUES(100026,1,1002,'{"group":"billing","name":"once-later","description":"","owner":"","tags":[],"enabled":true,"schedule":{"type":"once","at":"2027-01-02T00:16:34+00:00"},"task":{"type":"script","language":"shell","source":"echo \"$1\""},"params":"${belfry.due_at}","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}','[]','[]',1798589782750,'token recorder','',1798589782750);
INSERT INTO "job_revisions" VALUES(100027,1,1002,'{"group":"billing","name":"spread-child","description":"","owner":"","tags":[],"enabled":true,"task":{"type":"script","language":"shell","source":"echo \"$1\""},"params":"${belfry.due_at}","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}','[]','[]',1798589782764,'token recorder','',1798589782764);
INSERT INTO "job_revisions" VALUES(100028,1,1002,'{"group":"billing","name":"spread-daily","description":"","owner":"","tags":[],"enabled":true,"schedule":{"type":"cron","expression":"34 16 8 * * ?","zone":"Asia/Shanghai"},"spread_seconds":3,"task":{"type":"script","language":"shell","source":"echo \"$1\""},"params":"${belfry.due_at}","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":["billing/spread-child"],"alarm":{"emails":[]},"copy_logs":"failed"}','[100027]','[]',1798589782792,'token recorder','',1798589782792);
INSERT INTO "job_revisions" VALUES(100029,1,1002,'{"group":"billing","name":"spread-frequent","description":"","owner":"","tags":[],"enabled":true,"schedule":{"type":"cron","expression":"*/2 * * * * ?","zone":"Asia/Shanghai"},"starts_at":"2026-12-30T08:16:34+08:00","ends_at":"2026-12-30T08:16:41+08:00","spread_seconds":5,"task":{"type":"script","language":"shell","source":"echo \"$1\""},"params":"${belfry.due_at}","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}','[]','[]',1798589782823,'token recorder','',1798589782823);
INSERT INTO "job_revisions" VALUES(100030,1,1002,'{"group":"billing","name":"spread-rate","description":"","owner":"","tags":[],"enabled":true,"schedule":{"type":"fixed_rate","seconds":2},"starts_at":"2026-12-30T00:16:34+00:00","ends_at":"2026-12-30T00:16:38+00:00","spread_seconds":3,"task":{"type":"script","language":"shell","source":"echo \"$1\""},"params":"${belfry.due_at}","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}','[]','[]',1798589782840,'token recorder','',1798589782840);
INSERT INTO "job_revisions" VALUES(100031,1,1002,'{"group":"billing","name":"spread-pending","description":"","owner":"","tags":[],"enabled":true,"schedule":{"type":"cron","expression":"34 16 8 * * ?","zone":"Asia/Shanghai"},"spread_seconds":1839,"task":{"type":"script","language":"shell","source":"echo \"$1\""},"params":"${belfry.due_at}","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}','[]','[]',1798589782855,'token recorder','',1798589782855);
INSERT INTO "job_revisions" VALUES(100032,1,1002,'{"group":"billing","name":"spread-twice","description":"","owner":"","tags":[],"enabled":true,"schedule":{"type":"cron","expression":"34 16 8 * * ?","zone":"Asia/Shanghai"},"task":{"type":"script","language":"shell","source":"echo \"$1\""},"params":"${belfry.due_at}","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}','[]','[]',1798589782868,'token recorder','',1798589782868);
INSERT INTO "job_revisions" VALUES(100033,1,1002,'{"group":"billing","name":"spread-removed","description":"","owner":"","tags":[],"enabled":true,"schedule":{"type":"cron","expression":"34 16 8 * * ?","zone":"Asia/Shanghai"},"spread_seconds":1867,"task":{"type":"script","language":"shell","source":"echo \"$1\""},"params":"${belfry.due_at}","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}','[]','[]',1798589782881,'token recorder','',1798589782881);
INSERT INTO "job_revisions" VALUES(100034,1,1002,'{"group":"billing","name":"moved-previous","description":"","owner":"","tags":[],"enabled":true,"schedule":{"type":"cron","expression":"34 16 8 31 * ?","zone":"Asia/Shanghai"},"calendar":{"name":"around-today","days_off":"previous"},"task":{"type":"script","language":"shell","source":"echo \"$1\""},"params":"${belfry.due_at}","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}','[]','[]',1798589782893,'token recorder','',1798589782893);
INSERT INTO "job_revisions" VALUES(100035,1,1002,'{"group":"billing","name":"moved-next","description":"","owner":"","tags":[],"enabled":true,"schedule":{"type":"cron","expression":"34 16 8 29 * ?","zone":"Asia/Shanghai"},"calendar":{"name":"around-today","days_off":"next"},"task":{"type":"script","language":"shell","source":"echo \"$1\""},"params":"${belfry.due_at}","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}','[]','[]',1798589782908,'token recorder','',1798589782908);
INSERT INTO "job_revisions" VALUES(100036,1,1002,'{"group":"billing","name":"moved-spread","description":"","owner":"","tags":[],"enabled":true,"schedule":{"type":"cron","expression":"34 16 8 31 * ?","zone":"Asia/Shanghai"},"spread_seconds":4,"calendar":{"name":"around-today","days_off":"previous"},"task":{"type":"script","language":"shell","source":"echo \"$1\""},"params":"${belfry.due_at}","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}','[]','[]',1798589782925,'token recorder','',1798589782925);
INSERT INTO "job_revisions" VALUES(100037,1,1002,'{"group":"billing","name":"moved-pending","description":"","owner":"","tags":[],"enabled":true,"schedule":{"type":"cron","expression":"34 16 8 30 * ?","zone":"Asia/Shanghai"},"calendar":{"name":"today-off","days_off":"next"},"task":{"type":"script","language":"shell","source":"echo \"$1\""},"params":"${belfry.due_at}","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}','[]','[]',1798589782945,'token recorder','',1798589782945);
INSERT INTO "job_revisions" VALUES(100038,1,1002,'{"group":"billing","name":"day-off","description":"","owner":"","tags":[],"enabled":true,"schedule":{"type":"cron","expression":"* * * * * ?","zone":"Asia/Shanghai"},"starts_at":"2026-12-30T08:16:34+08:00","ends_at":"2026-12-30T08:16:38+08:00","calendar":{"name":"today-off","days_off":"skip"},"task":{"type":"script","language":"shell","source":"echo \"$1\""},"params":"${belfry.due_at}","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}','[]','[]',1798589782961,'token recorder','',1798589782961);
INSERT INTO "job_revisions" VALUES(100039,1,1002,'{"group":"billing","name":"blacked-out","description":"","owner":"","tags":[],"enabled":true,"schedule":{"type":"cron","expression":"* * * * * ?","zone":"Asia/Shanghai"},"starts_at":"2026-12-30T08:16:34+08:00","ends_at":"2026-12-30T08:16:38+08:00","calendar":{"name":"blackout","days_off":"skip"},"task":{"type":"script","language":"shell","source":"echo \"$1\""},"params":"${belfry.due_at}","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}','[]','[]',1798589782987,'token recorder','',1798589782987);
INSERT INTO "job_revisions" VALUES(100040,1,1002,'{"group":"billing","name":"cleared-cron","description":"","owner":"","tags":[],"enabled":true,"schedule":{"type":"cron","expression":"* * * * * ?","zone":"Asia/Shanghai"},"starts_at":"2026-12-30T08:16:34+08:00","ends_at":"2026-12-30T08:16:36+08:00","task":{"type":"script","language":"shell","source":"echo \"$1\""},"params":"${belfry.due_at}","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}','[]','[]',1798589783013,'token recorder','',1798589783013);
INSERT INTO "job_revisions" VALUES(100041,1,1002,'{"group":"billing","name":"cleared-rate","description":"","owner":"","tags":[],"enabled":true,"schedule":{"type":"fixed_rate","seconds":2},"starts_at":"2026-12-30T00:16:34+00:00","ends_at":"2026-12-30T00:16:38+00:00","task":{"type":"script","language":"shell","source":"echo \"$1\""},"params":"${belfry.due_at}","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}','[]','[]',1798589783035,'token recorder','',1798589783035);
INSERT INTO "job_revisions" VALUES(100032,2,1002,'{"group":"billing","name":"spread-twice","description":"","owner":"","tags":[],"enabled":true,"schedule":{"type":"cron","expression":"34 16 8 * * ?","zone":"Asia/Shanghai"},"spread_seconds":11,"task":{"type":"script","language":"shell","source":"echo \"$1\""},"params":"${belfry.due_at}","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}','[]','[]',1798589782868,'token recorder','edited',1798589794067);
INSERT INTO "job_revisions" VALUES(100033,2,1002,'{"group":"billing","name":"spread-removed","description":"","owner":"","tags":[],"enabled":true,"schedule":{"type":"cron","expression":"34 16 8 * * ?","zone":"Asia/Shanghai"},"task":{"type":"script","language":"shell","source":"echo \"$1\""},"params":"${belfry.due_at}","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}','[]','[]',1798589782881,'token recorder','edited',1798589794079);
INSERT INTO "job_revisions" VALUES(100042,1,1002,'{"group":"billing","name":"missed-skip","description":"","owner":"","tags":[],"enabled":true,"schedule":{"type":"cron","expression":"* * * * * ?","zone":"Asia/Shanghai"},"starts_at":"2026-12-30T08:16:48+08:00","ends_at":"2026-12-30T08:16:50+08:00","task":{"type":"script","language":"shell","source":"echo \"$1\""},"params":"","routing":"round","blocking":"serial","misfire":"skip","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}','[]','[]',1798589804230,'token recorder','',1798589804230);
INSERT INTO "job_revisions" VALUES(100043,1,1002,'{"group":"billing","name":"missed-fire_once","description":"","owner":"","tags":[],"enabled":true,"schedule":{"type":"cron","expression":"* * * * * ?","zone":"Asia/Shanghai"},"starts_at":"2026-12-30T08:16:48+08:00","ends_at":"2026-12-30T08:16:50+08:00","task":{"type":"script","language":"shell","source":"echo \"$1\""},"params":"","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}','[]','[]',1798589804428,'token recorder','',1798589804428);
INSERT INTO "job_revisions" VALUES(100044,1,1002,'{"group":"billing","name":"missed-fire_all","description":"","owner":"","tags":[],"enabled":true,"schedule":{"type":"cron","expression":"* * * * * ?","zone":"Asia/Shanghai"},"starts_at":"2026-12-30T08:16:48+08:00","ends_at":"2026-12-30T08:16:50+08:00","task":{"type":"script","language":"shell","source":"echo \"$1\""},"params":"","routing":"round","blocking":"serial","misfire":"fire_all","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}','[]','[]',1798589804559,'token recorder','',1798589804559);
INSERT INTO "job_revisions" VALUES(100045,1,1002,'{"group":"billing","name":"cleared-backfill","description":"","owner":"","tags":[],"enabled":true,"schedule":{"type":"cron","expression":"56 16 14 * * ?","zone":"Asia/Shanghai"},"task":{"type":"script","language":"shell","source":"echo \"$1\""},"params":"${belfry.due_at:%F}","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}','[]','[]',1798589816512,'token recorder','',1798589816512);
INSERT INTO "job_revisions" VALUES(100046,1,1002,'{"group":"billing","name":"backfill-cancelled","description":"","owner":"","tags":[],"enabled":true,"schedule":{"type":"cron","expression":"56 16 14 * * ?","zone":"Asia/Shanghai"},"task":{"type":"script","language":"shell","source":"echo working; while kill -0 $PPID 2>/dev/null; do sleep 0.5; done"},"params":"","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}','[]','[]',1798589816753,'token recorder','',1798589816753);
INSERT INTO "job_revisions" VALUES(100047,1,1002,'{"group":"billing","name":"backfill-live","description":"","owner":"","tags":[],"enabled":true,"schedule":{"type":"cron","expression":"56 16 14 * * ?","zone":"Asia/Shanghai"},"task":{"type":"script","language":"shell","source":"[ \"$1\" = 2026-12-26 ] && exit; echo working; while kill -0 $PPID 2>/dev/null; do sleep 0.5; done"},"params":"${belfry.due_at:%F}","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}','[]','[]',1798589817001,'token recorder','',1798589817001);
INSERT INTO "job_revisions" VALUES(100048,1,1002,'{"group":"billing","name":"live-child","description":"","owner":"","tags":[],"enabled":true,"task":{"type":"script","language":"shell","source":"echo \"$1\""},"params":"","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[],"deadline_seconds":7200},"copy_logs":"failed"}','[]','[]',1798589817126,'token recorder','',1798589817126);
INSERT INTO "job_revisions" VALUES(100049,1,1002,'{"group":"billing","name":"live","description":"","owner":"","tags":[],"enabled":true,"schedule":{"type":"cron","expression":"0 17 8 * * ?","zone":"Asia/Shanghai"},"spread_seconds":2,"task":{"type":"script","language":"shell","source":"echo working; while kill -0 $PPID 2>/dev/null; do sleep 0.5; done"},"params":"","routing":"first","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":["billing/live-child"],"alarm":{"emails":[],"expected_seconds":7200},"copy_logs":"failed"}','[100048]','[]',1798589817135,'token recorder','',1798589817135);
INSERT INTO "job_revisions" VALUES(100050,1,1002,'{"group":"billing","name":"live-delay","description":"","owner":"","tags":[],"enabled":true,"schedule":{"type":"fixed_delay","seconds":1},"task":{"type":"script","language":"shell","source":"echo working; while kill -0 $PPID 2>/dev/null; do sleep 0.5; done"},"params":"","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}','[]','[]',1798589817144,'token recorder','',1798589817144);
INSERT INTO "job_revisions" VALUES(100051,1,1002,'{"group":"billing","name":"live-held","description":"","owner":"","tags":[],"enabled":true,"task":{"type":"script","language":"shell","source":"echo working; while kill -0 $PPID 2>/dev/null; do sleep 0.5; done"},"params":"","routing":"round","blocking":"serial","max_concurrent":1,"misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}','[]','[]',1798589817151,'token recorder','',1798589817151);
INSERT INTO "job_revisions" VALUES(100052,1,1002,'{"group":"billing","name":"live-retry","description":"","owner":"","tags":[],"enabled":true,"task":{"type":"script","language":"shell","source":"echo \"cannot close $1\" >&2; exit 3"},"params":"","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":1,"delay_seconds":600},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}','[]','[]',1798589817486,'token recorder','',1798589817486);
INSERT INTO "job_revisions" VALUES(100053,1,1002,'{"group":"billing","name":"step-child","description":"","owner":"","tags":[],"enabled":true,"task":{"type":"script","language":"shell","source":"echo \"$1\""},"params":"","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}','[]','[]',1798589821168,'token recorder','',1798589821168);
INSERT INTO "job_revisions" VALUES(100054,1,1002,'{"group":"billing","name":"step-pending","description":"","owner":"","tags":[],"enabled":true,"task":{"type":"script","language":"shell","source":"echo \"$1\""},"params":"","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":["billing/step-child"],"alarm":{"emails":[]},"copy_logs":"failed"}','[100053]','[]',1798589821177,'token recorder','',1798589821177);
INSERT INTO "job_revisions" VALUES(100055,1,1002,'{"group":"billing","name":"signal-pending","description":"","owner":"","tags":[],"enabled":true,"task":{"type":"script","language":"shell","source":"echo \"cannot close $1\" >&2; exit 3"},"params":"","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}','[]','[]',1798589821308,'token recorder','',1798589821308);
INSERT INTO "job_revisions" VALUES(100056,1,1002,'{"group":"billing","name":"clearing-pending","description":"","owner":"","tags":[],"enabled":true,"task":{"type":"script","language":"shell","source":"echo \"$1\""},"params":"","routing":"round","blocking":"serial","misfire":"fire_once","retry":{"count":0,"delay_seconds":10},"children":[],"alarm":{"emails":[]},"copy_logs":"failed"}','[]','[]',1798589821429,'token recorder','',1798589821429);
CREATE TABLE job_tags (
    tag_key TEXT NOT NULL,
    job_id  INTEGER NOT NULL,
    PRIMARY KEY (tag_key, job_id)
);
INSERT INTO "job_tags" VALUES('finance',100005);
INSERT INTO "job_tags" VALUES('月末',100005);
CREATE TABLE jobs (
    id         INTEGER PRIMARY KEY,
    group_id   INTEGER NOT NULL,
    name       TEXT NOT NULL,
    name_key   TEXT,
    enabled    INTEGER NOT NULL,
    owner_key  TEXT,
    task_key   TEXT,
    calendar   TEXT,
    deleted_at INTEGER,
    UNIQUE (group_id, name_key)
);
INSERT INTO "jobs" VALUES(1,1,'imported','imported',0,'li','work',NULL,NULL);
INSERT INTO "jobs" VALUES(2,1,'imported-child','imported-child',0,'li','work',NULL,NULL);
INSERT INTO "jobs" VALUES(100003,1004,'copied','copied',0,'','shell',NULL,NULL);
INSERT INTO "jobs" VALUES(100004,1004,'lost','lost',0,'','shell',NULL,NULL);
INSERT INTO "jobs" VALUES(100005,1002,'typed','typed',1,'payments','shell',NULL,NULL);
INSERT INTO "jobs" VALUES(100006,1002,'dated','dated',1,'','shell',NULL,NULL);
INSERT INTO "jobs" VALUES(100007,1002,'retried','retried',1,'','shell',NULL,NULL);
INSERT INTO "jobs" VALUES(100008,1002,'broadcast','broadcast',1,'','shell',NULL,NULL);
INSERT INTO "jobs" VALUES(100009,1002,'timed-out','timed-out',1,'','shell',NULL,NULL);
INSERT INTO "jobs" VALUES(100010,1002,'killed','killed',1,'','shell',NULL,NULL);
INSERT INTO "jobs" VALUES(100011,1003,'refused','refused',1,'','unknown',NULL,NULL);
INSERT INTO "jobs" VALUES(100012,1002,'revised','revised',0,'','shell',NULL,NULL);
INSERT INTO "jobs" VALUES(100013,1002,'deleted',NULL,1,'','shell',NULL,1798589781374);
INSERT INTO "jobs" VALUES(100014,1002,'extract','extract',1,'','shell',NULL,NULL);
INSERT INTO "jobs" VALUES(100015,1002,'sales','sales',1,'','shell',NULL,NULL);
INSERT INTO "jobs" VALUES(100016,1002,'refunds','refunds',1,'','shell',NULL,NULL);
INSERT INTO "jobs" VALUES(100017,1002,'report','report',1,'','shell',NULL,NULL);
INSERT INTO "jobs" VALUES(100018,1002,'cleared-child','cleared-child',1,'','shell',NULL,NULL);
INSERT INTO "jobs" VALUES(100019,1002,'cleared-parent','cleared-parent',1,'','shell',NULL,NULL);
INSERT INTO "jobs" VALUES(100020,1002,'daily','daily',1,'','shell',NULL,NULL);
INSERT INTO "jobs" VALUES(100021,1002,'daily-failing','daily-failing',1,'','shell',NULL,NULL);
INSERT INTO "jobs" VALUES(100022,1002,'rate','rate',1,'','shell',NULL,NULL);
INSERT INTO "jobs" VALUES(100023,1002,'rate-hourly','rate-hourly',1,'','shell',NULL,NULL);
INSERT INTO "jobs" VALUES(100024,1002,'delay','delay',1,'','shell',NULL,NULL);
INSERT INTO "jobs" VALUES(100025,1002,'once','once',1,'','shell',NULL,NULL);
INSERT INTO "jobs" VALUES(100026,1002,'once-later','once-later',1,'','shell',NULL,NULL);
INSERT INTO "jobs" VALUES(100027,1002,'spread-child','spread-child',1,'','shell',NULL,NULL);
INSERT INTO "jobs" VALUES(100028,1002,'spread-daily','spread-daily',1,'','shell',NULL,NULL);
INSERT INTO "jobs" VALUES(100029,1002,'spread-frequent','spread-frequent',1,'','shell',NULL,NULL);
INSERT INTO "jobs" VALUES(100030,1002,'spread-rate','spread-rate',1,'','shell',NULL,NULL);
INSERT INTO "jobs" VALUES(100031,1002,'spread-pending','spread-pending',1,'','shell',NULL,NULL);
INSERT INTO "jobs" VALUES(100032,1002,'spread-twice','spread-twice',1,'','shell',NULL,NULL);
INSERT INTO "jobs" VALUES(100033,1002,'spread-removed','spread-removed',1,'','shell',NULL,NULL);
INSERT INTO "jobs" VALUES(100034,1002,'moved-previous','moved-previous',1,'','shell','around-today',NULL);
INSERT INTO "jobs" VALUES(100035,1002,'moved-next','moved-next',1,'','shell','around-today',NULL);
INSERT INTO "jobs" VALUES(100036,1002,'moved-spread','moved-spread',1,'','shell','around-today',NULL);
INSERT INTO "jobs" VALUES(100037,1002,'moved-pending','moved-pending',1,'','shell','today-off',NULL);
INSERT INTO "jobs" VALUES(100038,1002,'day-off','day-off',1,'','shell','today-off',NULL);
INSERT INTO "jobs" VALUES(100039,1002,'blacked-out','blacked-out',1,'','shell','blackout',NULL);
INSERT INTO "jobs" VALUES(100040,1002,'cleared-cron','cleared-cron',1,'','shell',NULL,NULL);
INSERT INTO "jobs" VALUES(100041,1002,'cleared-rate','cleared-rate',1,'','shell',NULL,NULL);
INSERT INTO "jobs" VALUES(100042,1002,'missed-skip','missed-skip',1,'','shell',NULL,NULL);
INSERT INTO "jobs" VALUES(100043,1002,'missed-fire_once','missed-fire_once',1,'','shell',NULL,NULL);
INSERT INTO "jobs" VALUES(100044,1002,'missed-fire_all','missed-fire_all',1,'','shell',NULL,NULL);
INSERT INTO "jobs" VALUES(100045,1002,'cleared-backfill','cleared-backfill',1,'','shell',NULL,NULL);
INSERT INTO "jobs" VALUES(100046,1002,'backfill-cancelled','backfill-cancelled',1,'','shell',NULL,NULL);
INSERT INTO "jobs" VALUES(100047,1002,'backfill-live','backfill-live',1,'','shell',NULL,NULL);
INSERT INTO "jobs" VALUES(100048,1002,'live-child','live-child',1,'','shell',NULL,NULL);
INSERT INTO "jobs" VALUES(100049,1002,'live','live',1,'','shell',NULL,NULL);
INSERT INTO "jobs" VALUES(100050,1002,'live-delay','live-delay',1,'','shell',NULL,NULL);
INSERT INTO "jobs" VALUES(100051,1002,'live-held','live-held',1,'','shell',NULL,NULL);
INSERT INTO "jobs" VALUES(100052,1002,'live-retry','live-retry',1,'','shell',NULL,NULL);
INSERT INTO "jobs" VALUES(100053,1002,'step-child','step-child',1,'','shell',NULL,NULL);
INSERT INTO "jobs" VALUES(100054,1002,'step-pending','step-pending',1,'','shell',NULL,NULL);
INSERT INTO "jobs" VALUES(100055,1002,'signal-pending','signal-pending',1,'','shell',NULL,NULL);
INSERT INTO "jobs" VALUES(100056,1002,'clearing-pending','clearing-pending',1,'','shell',NULL,NULL);
CREATE TABLE later_attempts (
    id      INTEGER PRIMARY KEY,
    run_id  INTEGER NOT NULL,
    details TEXT NOT NULL
);
INSERT INTO "later_attempts" VALUES(100000012,100000011,'{"number":2,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:39907/","sent_at":1798589778032,"journal":"41a64fb2305dc03be66190c69bffdfb1","placement":{"passed_over":[["just_failed",1]]}},"started_at":1798589778039,"finished_at":1798589778045}');
INSERT INTO "later_attempts" VALUES(100000014,100000013,'{"number":1,"shard":1,"state":"failed","message":"exit code 1","delivery":{"executor":"http://127.0.0.1:43217/","sent_at":1798589778164,"journal":"26b3b1409e5c74625091e11e08c51b3a","placement":{"rivals":1}},"started_at":1798589778171,"finished_at":1798589778178}');
INSERT INTO "later_attempts" VALUES(100000015,100000013,'{"number":2,"shard":1,"state":"failed","message":"exit code 1","delivery":{"executor":"http://127.0.0.1:43217/","sent_at":1798589779268,"journal":"26b3b1409e5c74625091e11e08c51b3a","placement":{"rivals":1}},"started_at":1798589779273,"finished_at":1798589779277}');
INSERT INTO "later_attempts" VALUES(100000096,100000095,'{"number":2,"state":"waiting","message":"attempt 2 of 2 is due at 2026-12-30T00:26:57Z, after: exit code 3: cannot close","pending":{"wake_at":1798590417507}}');
CREATE TABLE log_copies (
    attempt_id  INTEGER PRIMARY KEY,
    run_id      INTEGER NOT NULL,
    tries       INTEGER NOT NULL,
    next_try_at INTEGER,
    next_line   INTEGER,
    content     TEXT
);
INSERT INTO "log_copies" VALUES(100000003,100000003,1,NULL,5,'2026-12-30T00:16:14.270Z INFO  belfry: started run 100000003
2026-12-30T00:16:14.277Z INFO  stdout: belfry-result: code 0
2026-12-30T00:16:14.279Z INFO  belfry: succeeded after 0.009 s: code 0
2026-12-30T00:16:14.302Z INFO  belfry: the admin has the result
');
INSERT INTO "log_copies" VALUES(100000004,100000004,1,NULL,5,'2026-12-30T00:16:14.406Z INFO  belfry: started run 100000004
2026-12-30T00:16:14.413Z INFO  stdout: belfry-result: code 1
2026-12-30T00:16:14.414Z ERROR belfry: failed after 0.008 s: exit code 1
2026-12-30T00:16:14.433Z INFO  belfry: the admin has the result
');
INSERT INTO "log_copies" VALUES(100000005,100000005,1,NULL,5,'2026-12-30T00:16:14.550Z INFO  belfry: started run 100000005
2026-12-30T00:16:14.555Z INFO  stdout: working
2026-12-30T00:16:15.067Z ERROR belfry: interrupted after 0.518 s: the executor stopped unexpectedly while this attempt was running; its processes ran on until the executor restarted and ended them
2026-12-30T00:16:15.091Z INFO  belfry: the admin has the result
');
INSERT INTO "log_copies" VALUES(100000009,100000009,1,NULL,5,'2026-12-30T00:16:16.753Z INFO  belfry: started run 100000009
2026-12-30T00:16:16.757Z WARN  stderr: cannot close day 2026-01-27
2026-12-30T00:16:16.758Z ERROR belfry: failed after 0.005 s: exit code 3: cannot close day 2026-01-27
2026-12-30T00:16:16.767Z INFO  belfry: the admin has the result
');
INSERT INTO "log_copies" VALUES(100000010,100000010,1,NULL,5,'2026-12-30T00:16:16.869Z INFO  belfry: started run 100000010
2026-12-30T00:16:16.874Z WARN  stderr: cannot close day 2026-12-30
2026-12-30T00:16:16.877Z ERROR belfry: failed after 0.008 s: exit code 3: cannot close day 2026-12-30
2026-12-30T00:16:16.888Z INFO  belfry: the admin has the result
');
INSERT INTO "log_copies" VALUES(100000011,100000011,1,NULL,4,'2026-12-30T00:16:16.995Z INFO  belfry: started run 100000011
2026-12-30T00:16:17.000Z ERROR belfry: failed after 0.005 s: exit code 1
2026-12-30T00:16:17.007Z INFO  belfry: the admin has the result
');
INSERT INTO "log_copies" VALUES(100000013,100000013,1,NULL,4,'2026-12-30T00:16:18.170Z INFO  belfry: started run 100000013, shard 0 of 2
2026-12-30T00:16:18.176Z INFO  belfry: succeeded after 0.006 s
2026-12-30T00:16:18.190Z INFO  belfry: the admin has the result
');
INSERT INTO "log_copies" VALUES(100000014,100000013,1,NULL,4,'2026-12-30T00:16:18.171Z INFO  belfry: started run 100000013, shard 1 of 2
2026-12-30T00:16:18.178Z ERROR belfry: failed after 0.007 s: exit code 1
2026-12-30T00:16:18.186Z INFO  belfry: the admin has the result
');
INSERT INTO "log_copies" VALUES(100000015,100000013,1,NULL,4,'2026-12-30T00:16:19.273Z INFO  belfry: started run 100000013, try 2, shard 1 of 2
2026-12-30T00:16:19.277Z ERROR belfry: failed after 0.004 s: exit code 1
2026-12-30T00:16:19.286Z INFO  belfry: the admin has the result
');
INSERT INTO "log_copies" VALUES(100000016,100000016,1,NULL,7,'2026-12-30T00:16:19.352Z INFO  belfry: started run 100000016
2026-12-30T00:16:19.356Z INFO  stdout: working
2026-12-30T00:16:20.353Z WARN  belfry: stopping: it outlasted its timeout of 1 s
2026-12-30T00:16:20.392Z WARN  belfry: ended by signal: 15 (SIGTERM)
2026-12-30T00:16:20.392Z ERROR belfry: timed out after 1.040 s: it outlasted its timeout of 1 s
2026-12-30T00:16:20.402Z INFO  belfry: the admin has the result
');
INSERT INTO "log_copies" VALUES(100000019,100000019,1,NULL,NULL,NULL);
INSERT INTO "log_copies" VALUES(100000021,100000021,1,NULL,5,'2026-12-30T00:16:21.260Z INFO  belfry: started run 100000021
2026-12-30T00:16:21.267Z WARN  stderr: cannot close 
2026-12-30T00:16:21.267Z ERROR belfry: failed after 0.007 s: exit code 3: cannot close
2026-12-30T00:16:21.275Z INFO  belfry: the admin has the result
');
INSERT INTO "log_copies" VALUES(100000028,100000028,1,NULL,5,'2026-12-30T00:16:21.615Z INFO  belfry: started run 100000028
2026-12-30T00:16:21.619Z INFO  stdout: belfry-result: code 1
2026-12-30T00:16:21.619Z ERROR belfry: failed after 0.004 s: exit code 1
2026-12-30T00:16:21.627Z INFO  belfry: the admin has the result
');
INSERT INTO "log_copies" VALUES(100000032,100000032,1,NULL,5,'2026-12-30T00:16:21.741Z INFO  belfry: started run 100000032
2026-12-30T00:16:21.748Z INFO  stdout: belfry-result: code 1
2026-12-30T00:16:21.748Z ERROR belfry: failed after 0.007 s: exit code 1
2026-12-30T00:16:21.759Z INFO  belfry: the admin has the result
');
INSERT INTO "log_copies" VALUES(100000043,100000043,1,NULL,5,'2026-12-30T00:16:34.013Z INFO  belfry: started run 100000043
2026-12-30T00:16:34.026Z WARN  stderr: cannot close 2026-12-30
2026-12-30T00:16:34.026Z ERROR belfry: failed after 0.013 s: exit code 3: cannot close 2026-12-30
2026-12-30T00:16:34.044Z INFO  belfry: the admin has the result
');
INSERT INTO "log_copies" VALUES(100000095,100000095,1,NULL,5,'2026-12-30T00:16:57.497Z INFO  belfry: started run 100000095
2026-12-30T00:16:57.502Z WARN  stderr: cannot close 
2026-12-30T00:16:57.503Z ERROR belfry: failed after 0.006 s: exit code 3: cannot close
2026-12-30T00:16:57.510Z INFO  belfry: the admin has the result
');
INSERT INTO "log_copies" VALUES(100000101,100000101,1,NULL,5,'2026-12-30T00:17:01.320Z INFO  belfry: started run 100000101
2026-12-30T00:17:01.324Z WARN  stderr: cannot close 
2026-12-30T00:17:01.324Z ERROR belfry: failed after 0.004 s: exit code 3: cannot close
2026-12-30T00:17:01.331Z INFO  belfry: the admin has the result
');
CREATE TABLE recipients (
    channel_id   INTEGER NOT NULL,
    address      TEXT NOT NULL,
    not_before   INTEGER NOT NULL,
    broken_since INTEGER,
    pace         TEXT NOT NULL,
    PRIMARY KEY (channel_id, address)
);
INSERT INTO "recipients" VALUES(1,'',1798589877693,NULL,'{"leased_until":0,"paused_until":1798589877693,"broken_since":null,"problem":null,"failures":0,"minute_began":1798589776882,"sent_in_minute":10}');
INSERT INTO "recipients" VALUES(0,'a@example.com',1798589856193,1798589776879,'{"leased_until":0,"paused_until":1798589856193,"broken_since":1798589776879,"problem":"no mail server is configured; set BELFRY_SMTP_URL and BELFRY_MAIL_FROM","failures":4,"minute_began":0,"sent_in_minute":0}');
INSERT INTO "recipients" VALUES(2,'',1798589856680,1798589781429,'{"leased_until":0,"paused_until":1798589856680,"broken_since":1798589781429,"problem":"the receiver answered HTTP 500 ({})","failures":4,"minute_began":0,"sent_in_minute":0}');
CREATE TABLE run_totals (
    group_id   INTEGER NOT NULL,
    hour_start INTEGER NOT NULL,
    stripe     INTEGER NOT NULL,
    succeeded  INTEGER NOT NULL,
    failed     INTEGER NOT NULL,
    timed_out  INTEGER NOT NULL,
    killed     INTEGER NOT NULL,
    lost       INTEGER NOT NULL,
    skipped    INTEGER NOT NULL,
    late_runs  INTEGER NOT NULL,
    late_logs  INTEGER NOT NULL,
    late_worst INTEGER NOT NULL,
    PRIMARY KEY (group_id, hour_start, stripe)
) WITHOUT ROWID;
INSERT INTO "run_totals" VALUES(0,1798372800000,-1,5,1,0,0,0,0,0,0,0);
INSERT INTO "run_totals" VALUES(0,1798588800000,154,16,1,0,1,0,2,4,35341379,8170);
INSERT INTO "run_totals" VALUES(0,1798588800000,201,48,11,1,1,1,7,29,14334072,3);
INSERT INTO "run_totals" VALUES(1002,1798588800000,154,16,1,0,1,0,2,4,35341379,8170);
INSERT INTO "run_totals" VALUES(1002,1798588800000,201,47,9,1,1,0,7,29,14334072,3);
INSERT INTO "run_totals" VALUES(1003,1798588800000,201,0,1,0,0,0,0,0,0,0);
INSERT INTO "run_totals" VALUES(1004,1798588800000,201,1,1,0,0,1,0,0,0,0);
CREATE TABLE runs (
    id               INTEGER PRIMARY KEY,
    job_id           INTEGER NOT NULL,
    group_id         INTEGER NOT NULL,
    revision         INTEGER NOT NULL,
    cause            TEXT NOT NULL,
    due_at           INTEGER NOT NULL,
    scheduled_job_id INTEGER,
    created_at       INTEGER NOT NULL,
    root_id          INTEGER NOT NULL,
    previous_id      INTEGER,
    state            TEXT NOT NULL,
    reason           TEXT,
    wake_at          INTEGER,
    finished_at      INTEGER,
    details          TEXT NOT NULL,
    UNIQUE (due_at, scheduled_job_id)
);
INSERT INTO "runs" VALUES(1,1,1,1,'schedule',1798503373000,NULL,1798503373000,1,NULL,'succeeded',NULL,NULL,1798503373000,'{"run":{"is_imported":true},"attempt":{"number":1,"state":"succeeded","finished_at":1798503373000}}');
INSERT INTO "runs" VALUES(2,2,1,1,'schedule',1798503373000,NULL,1798503373000,2,NULL,'failed','out of stock',NULL,1798503373000,'{"run":{"is_imported":true},"attempt":{"number":1,"state":"failed","message":"out of stock","finished_at":1798503373000}}');
INSERT INTO "runs" VALUES(100000003,100003,1004,1,'api',1798589774255,NULL,1798589774255,100000003,NULL,'succeeded',NULL,NULL,1798589774279,'{"run":{"started_by":"token recorder","params":"0"},"attempt":{"number":1,"state":"succeeded","message":"code 0","delivery":{"executor":"http://127.0.0.1:38163/","sent_at":1798589774255,"journal":"35b0d6299395220c32e378ee43a53c10"},"started_at":1798589774270,"finished_at":1798589774279}}');
INSERT INTO "runs" VALUES(100000004,100003,1004,1,'api',1798589774398,NULL,1798589774398,100000004,100000003,'failed','exit code 1',NULL,1798589774414,'{"run":{"started_by":"token recorder","params":"1"},"attempt":{"number":1,"state":"failed","message":"exit code 1","delivery":{"executor":"http://127.0.0.1:38163/","sent_at":1798589774398,"journal":"35b0d6299395220c32e378ee43a53c10"},"started_at":1798589774406,"finished_at":1798589774414}}');
INSERT INTO "runs" VALUES(100000005,100004,1004,1,'api',1798589774538,NULL,1798589774538,100000005,NULL,'lost','the executor stopped unexpectedly while this attempt was running; its processes ran on until the executor restarted and ended them',NULL,1798589775066,'{"run":{"started_by":"token recorder"},"attempt":{"number":1,"state":"lost","message":"the executor stopped unexpectedly while this attempt was running; its processes ran on until the executor restarted and ended them","delivery":{"executor":"http://127.0.0.1:38163/","sent_at":1798589774538,"journal":"35b0d6299395220c32e378ee43a53c10"},"started_at":1798589774548,"finished_at":1798589775066,"lost_at":1798589775084}}');
INSERT INTO "runs" VALUES(100000006,100005,1002,1,'api',1798589776492,NULL,1798589776492,100000006,NULL,'succeeded',NULL,NULL,1798589776510,'{"run":{"started_by":"token recorder","params":"it''s \\ \"typed\" 🔔"},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:39907/","sent_at":1798589776492,"journal":"41a64fb2305dc03be66190c69bffdfb1","placement":{"rivals":1}},"started_at":1798589776503,"finished_at":1798589776510}}');
INSERT INTO "runs" VALUES(100000007,100005,1002,1,'api',1798589776614,NULL,1798589776614,100000007,100000006,'succeeded',NULL,NULL,1798589776625,'{"run":{"started_by":"token recorder","params":"typed 2026-12-30"},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:43217/","sent_at":1798589776614,"journal":"26b3b1409e5c74625091e11e08c51b3a","placement":{"rivals":1}},"started_at":1798589776620,"finished_at":1798589776625}}');
INSERT INTO "runs" VALUES(100000008,100005,1002,1,'api',1798589776731,NULL,1798589776731,100000008,100000007,'succeeded',NULL,NULL,1798589776741,'{"run":{"started_by":"token recorder","params":"typed 2026-12-30"},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:39907/","sent_at":1798589776731,"journal":"41a64fb2305dc03be66190c69bffdfb1","placement":{"rivals":1}},"started_at":1798589776735,"finished_at":1798589776741}}');
INSERT INTO "runs" VALUES(100000009,100006,1002,1,'api',1798589776749,NULL,1798589776749,100000009,NULL,'failed','exit code 3: cannot close day 2026-01-27',NULL,1798589776758,'{"run":{"started_by":"token recorder","params":"day 2026-01-27"},"attempt":{"number":1,"state":"failed","message":"exit code 3: cannot close day 2026-01-27","delivery":{"executor":"http://127.0.0.1:43217/","sent_at":1798589776749,"journal":"26b3b1409e5c74625091e11e08c51b3a","placement":{"rivals":1}},"started_at":1798589776753,"finished_at":1798589776758}}');
INSERT INTO "runs" VALUES(100000010,100006,1002,1,'api',1798589776864,NULL,1798589776864,100000010,100000009,'failed','exit code 3: cannot close day 2026-12-30',NULL,1798589776877,'{"run":{"started_by":"token recorder","params":"day 2026-12-30"},"attempt":{"number":1,"state":"failed","message":"exit code 3: cannot close day 2026-12-30","delivery":{"executor":"http://127.0.0.1:39907/","sent_at":1798589776864,"journal":"41a64fb2305dc03be66190c69bffdfb1","placement":{"rivals":1}},"started_at":1798589776869,"finished_at":1798589776877}}');
INSERT INTO "runs" VALUES(100000011,100007,1002,1,'api',1798589776991,NULL,1798589776991,100000011,NULL,'succeeded',NULL,NULL,1798589778045,'{"run":{"started_by":"token recorder"},"attempt":{"number":1,"state":"failed","message":"exit code 1","delivery":{"executor":"http://127.0.0.1:43217/","sent_at":1798589776991,"journal":"26b3b1409e5c74625091e11e08c51b3a","placement":{"rivals":1}},"started_at":1798589776995,"finished_at":1798589777000},"more":true}');
INSERT INTO "runs" VALUES(100000013,100008,1002,1,'api',1798589778164,NULL,1798589778164,100000013,NULL,'failed','1 of 2 shards did not succeed; shard 1: exit code 1',NULL,1798589779277,'{"run":{"started_by":"token recorder","shards":2},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:39907/","sent_at":1798589778164,"journal":"41a64fb2305dc03be66190c69bffdfb1","placement":{"rivals":1}},"started_at":1798589778170,"finished_at":1798589778176},"more":true}');
INSERT INTO "runs" VALUES(100000016,100009,1002,1,'api',1798589779345,NULL,1798589779345,100000016,NULL,'timed_out','it outlasted its timeout of 1 s',NULL,1798589780392,'{"run":{"started_by":"token recorder"},"attempt":{"number":1,"state":"timed_out","message":"it outlasted its timeout of 1 s","delivery":{"executor":"http://127.0.0.1:43217/","sent_at":1798589779345,"journal":"26b3b1409e5c74625091e11e08c51b3a","placement":{"rivals":1}},"started_at":1798589779352,"finished_at":1798589780392}}');
INSERT INTO "runs" VALUES(100000017,100010,1002,1,'api',1798589780512,NULL,1798589780512,100000017,NULL,'killed','killed by token recorder',NULL,1798589781001,'{"run":{"started_by":"token recorder","kill":"killed by token recorder"},"attempt":{"number":1,"state":"killed","message":"killed by token recorder","delivery":{"executor":"http://127.0.0.1:39907/","sent_at":1798589780512,"journal":"41a64fb2305dc03be66190c69bffdfb1","placement":{"rivals":1}},"started_at":1798589780518,"finished_at":1798589781001,"stop":{"reason":"killed by token recorder","delivered":true}}}');
INSERT INTO "runs" VALUES(100000018,100010,1002,1,'api',1798589780845,NULL,1798589780845,100000018,100000017,'skipped','discarded by http://127.0.0.1:39907/: an earlier run of the job was still running or queued on this executor, and the job discards later ones',NULL,1798589780854,'{"run":{"started_by":"token recorder"},"attempt":{"number":1,"state":"skipped","message":"discarded by http://127.0.0.1:39907/: an earlier run of the job was still running or queued on this executor, and the job discards later ones","delivery":{"executor":"http://127.0.0.1:39907/","sent_at":1798589780845,"journal":"41a64fb2305dc03be66190c69bffdfb1","placement":{"rivals":1}},"finished_at":1798589780854}}');
INSERT INTO "runs" VALUES(100000019,100011,1003,1,'api',1798589780981,NULL,1798589780981,100000019,NULL,'failed','http://127.0.0.1:36563/ refused it: this executor has no handler named "unknown"; it has none',NULL,1798589780988,'{"run":{"started_by":"token recorder"},"attempt":{"number":1,"state":"failed","message":"http://127.0.0.1:36563/ refused it: this executor has no handler named \"unknown\"; it has none","delivery":{"executor":"http://127.0.0.1:36563/","sent_at":1798589780981,"journal":"71a37b471dc475f09f984f81197ab182","token_number":1,"placement":{"passed_over":[["resting",1]]}},"finished_at":1798589780988,"refused":true}}');
INSERT INTO "runs" VALUES(100000020,100012,1002,1,'api',1798589781105,NULL,1798589781105,100000020,NULL,'succeeded',NULL,NULL,1798589781116,'{"run":{"started_by":"token recorder"},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:43217/","sent_at":1798589781105,"journal":"26b3b1409e5c74625091e11e08c51b3a","placement":{"rivals":1}},"started_at":1798589781112,"finished_at":1798589781116}}');
INSERT INTO "runs" VALUES(100000021,100013,1002,1,'api',1798589781254,NULL,1798589781254,100000021,NULL,'failed','exit code 3: cannot close',NULL,1798589781267,'{"run":{"started_by":"token recorder"},"attempt":{"number":1,"state":"failed","message":"exit code 3: cannot close","delivery":{"executor":"http://127.0.0.1:39907/","sent_at":1798589781254,"journal":"41a64fb2305dc03be66190c69bffdfb1","placement":{"rivals":1}},"started_at":1798589781260,"finished_at":1798589781267}}');
INSERT INTO "runs" VALUES(100000022,100014,1002,1,'api',1798589781464,NULL,1798589781464,100000022,NULL,'succeeded',NULL,NULL,1798589781474,'{"run":{"started_by":"token recorder"},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:43217/","sent_at":1798589781464,"journal":"26b3b1409e5c74625091e11e08c51b3a","placement":{"rivals":1}},"started_at":1798589781470,"finished_at":1798589781474}}');
INSERT INTO "runs" VALUES(100000023,100015,1002,1,'parent',1798589781464,NULL,1798589781482,100000022,NULL,'succeeded',NULL,NULL,1798589781492,'{"run":{"parent_id":100000022},"attempt":{"number":1,"state":"succeeded","message":"code 0","delivery":{"executor":"http://127.0.0.1:39907/","sent_at":1798589781482,"journal":"41a64fb2305dc03be66190c69bffdfb1","placement":{"rivals":1}},"started_at":1798589781487,"finished_at":1798589781492}}');
INSERT INTO "runs" VALUES(100000024,100016,1002,1,'parent',1798589781464,NULL,1798589781482,100000022,NULL,'succeeded',NULL,NULL,1798589781491,'{"run":{"parent_id":100000022},"attempt":{"number":1,"state":"succeeded","message":"code 0","delivery":{"executor":"http://127.0.0.1:43217/","sent_at":1798589781482,"journal":"26b3b1409e5c74625091e11e08c51b3a","placement":{"rivals":1}},"started_at":1798589781488,"finished_at":1798589781491}}');
INSERT INTO "runs" VALUES(100000025,100017,1002,1,'parent',1798589781464,NULL,1798589781506,100000022,NULL,'succeeded',NULL,NULL,1798589781517,'{"run":{"parent_id":100000024,"params":"{\"billing/refunds\":\"code 0\",\"billing/sales\":\"code 0\"}"},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:39907/","sent_at":1798589781506,"journal":"41a64fb2305dc03be66190c69bffdfb1","placement":{"rivals":1}},"started_at":1798589781511,"finished_at":1798589781517}}');
INSERT INTO "runs" VALUES(100000026,100014,1002,1,'api',1798589781594,NULL,1798589781594,100000026,100000022,'succeeded',NULL,NULL,1798589781604,'{"run":{"started_by":"token recorder"},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:39907/","sent_at":1798589781594,"journal":"41a64fb2305dc03be66190c69bffdfb1","placement":{"rivals":1}},"started_at":1798589781599,"finished_at":1798589781604}}');
INSERT INTO "runs" VALUES(100000027,100015,1002,1,'parent',1798589781594,NULL,1798589781611,100000026,100000023,'succeeded',NULL,NULL,1798589781620,'{"run":{"parent_id":100000026},"attempt":{"number":1,"state":"succeeded","message":"code 0","delivery":{"executor":"http://127.0.0.1:43217/","sent_at":1798589781611,"journal":"26b3b1409e5c74625091e11e08c51b3a","placement":{"rivals":1}},"started_at":1798589781616,"finished_at":1798589781620}}');
INSERT INTO "runs" VALUES(100000028,100016,1002,2,'parent',1798589781594,NULL,1798589781611,100000026,100000024,'failed','exit code 1',NULL,1798589781619,'{"run":{"parent_id":100000026},"attempt":{"number":1,"state":"failed","message":"exit code 1","delivery":{"executor":"http://127.0.0.1:39907/","sent_at":1798589781611,"journal":"41a64fb2305dc03be66190c69bffdfb1","placement":{"rivals":1}},"started_at":1798589781615,"finished_at":1798589781619}}');
INSERT INTO "runs" VALUES(100000029,100017,1002,1,'parent',1798589781594,NULL,1798589781636,100000026,100000025,'skipped','its parent billing/refunds failed (run 100000028)',NULL,1798589781636,'{"run":{"parent_id":100000028}}');
INSERT INTO "runs" VALUES(100000030,100014,1002,1,'api',1798589781714,NULL,1798589781714,100000030,100000026,'succeeded',NULL,NULL,1798589781723,'{"run":{"started_by":"token recorder"},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:43217/","sent_at":1798589781714,"journal":"26b3b1409e5c74625091e11e08c51b3a","placement":{"rivals":1}},"started_at":1798589781719,"finished_at":1798589781723}}');
INSERT INTO "runs" VALUES(100000031,100015,1002,1,'parent',1798589781714,NULL,1798589781732,100000030,100000027,'succeeded',NULL,NULL,1798589781741,'{"run":{"parent_id":100000030},"attempt":{"number":1,"state":"succeeded","message":"code 0","delivery":{"executor":"http://127.0.0.1:39907/","sent_at":1798589781732,"journal":"41a64fb2305dc03be66190c69bffdfb1","placement":{"rivals":1}},"started_at":1798589781737,"finished_at":1798589781741}}');
INSERT INTO "runs" VALUES(100000032,100016,1002,2,'parent',1798589781714,NULL,1798589781732,100000030,100000028,'failed','exit code 1',NULL,1798589781748,'{"run":{"parent_id":100000030},"attempt":{"number":1,"state":"failed","message":"exit code 1","delivery":{"executor":"http://127.0.0.1:43217/","sent_at":1798589781732,"journal":"26b3b1409e5c74625091e11e08c51b3a","placement":{"rivals":1}},"started_at":1798589781741,"finished_at":1798589781748}}');
INSERT INTO "runs" VALUES(100000033,100017,1002,1,'parent',1798589781714,NULL,1798589781761,100000030,100000029,'skipped','its parent billing/refunds failed (run 100000032)',NULL,1798589781761,'{"run":{"parent_id":100000032}}');
INSERT INTO "runs" VALUES(100000034,100016,1002,3,'resume',1798589781714,NULL,1798589781854,100000030,100000032,'succeeded',NULL,NULL,1798589781865,'{"run":{"parent_id":100000030,"started_by":"token recorder"},"attempt":{"number":1,"state":"succeeded","message":"code 0","delivery":{"executor":"http://127.0.0.1:39907/","sent_at":1798589781854,"journal":"41a64fb2305dc03be66190c69bffdfb1","placement":{"rivals":1}},"started_at":1798589781860,"finished_at":1798589781865}}');
INSERT INTO "runs" VALUES(100000035,100017,1002,1,'parent',1798589781714,NULL,1798589781902,100000030,100000033,'succeeded',NULL,NULL,1798589781920,'{"run":{"parent_id":100000034,"params":"{\"billing/refunds\":\"code 0\",\"billing/sales\":\"code 0\"}"},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:43217/","sent_at":1798589781902,"journal":"26b3b1409e5c74625091e11e08c51b3a","placement":{"rivals":1}},"started_at":1798589781909,"finished_at":1798589781920}}');
INSERT INTO "runs" VALUES(100000036,100015,1002,1,'api',1798589782010,NULL,1798589782010,100000036,100000031,'succeeded',NULL,NULL,1798589782022,'{"run":{"started_by":"token recorder"},"attempt":{"number":1,"state":"succeeded","message":"code 0","delivery":{"executor":"http://127.0.0.1:43217/","sent_at":1798589782010,"journal":"26b3b1409e5c74625091e11e08c51b3a","placement":{"rivals":1}},"started_at":1798589782016,"finished_at":1798589782022}}');
INSERT INTO "runs" VALUES(100000037,100017,1002,1,'parent',1798589782010,NULL,1798589782033,100000036,100000035,'skipped','it also waits for billing/refunds, which is not in this flow',NULL,1798589782033,'{"run":{"parent_id":100000036}}');
INSERT INTO "runs" VALUES(100000040,100019,1002,1,'api',1798589782283,NULL,1798589782283,100000040,NULL,'succeeded',NULL,NULL,1798589782296,'{"run":{"started_by":"token recorder"},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:43217/","sent_at":1798589782283,"journal":"26b3b1409e5c74625091e11e08c51b3a","placement":{"rivals":1}},"started_at":1798589782292,"finished_at":1798589782296}}');
INSERT INTO "runs" VALUES(100000042,100020,1002,1,'schedule',1798589794000,100020,1798589794000,100000042,NULL,'succeeded',NULL,NULL,1798589794025,'{"run":{"params":"2026-12-30T08:16:34+08:00"},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:43217/","sent_at":1798589794000,"journal":"26b3b1409e5c74625091e11e08c51b3a","placement":{"rivals":1}},"started_at":1798589794008,"finished_at":1798589794025}}');
INSERT INTO "runs" VALUES(100000043,100021,1002,1,'schedule',1798589794000,100021,1798589794000,100000043,NULL,'failed','exit code 3: cannot close 2026-12-30',NULL,1798589794026,'{"run":{"params":"2026-12-30"},"attempt":{"number":1,"state":"failed","message":"exit code 3: cannot close 2026-12-30","delivery":{"executor":"http://127.0.0.1:39907/","sent_at":1798589794000,"journal":"41a64fb2305dc03be66190c69bffdfb1","placement":{"rivals":1}},"started_at":1798589794013,"finished_at":1798589794026}}');
INSERT INTO "runs" VALUES(100000044,100022,1002,1,'schedule',1798589794000,100022,1798589794000,100000044,NULL,'succeeded',NULL,NULL,1798589794026,'{"run":{"params":"2026-12-30T00:16:34+00:00"},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:43217/","sent_at":1798589794000,"journal":"26b3b1409e5c74625091e11e08c51b3a","placement":{"rivals":1}},"started_at":1798589794013,"finished_at":1798589794026}}');
INSERT INTO "runs" VALUES(100000045,100023,1002,1,'schedule',1798589794000,100023,1798589794000,100000045,NULL,'succeeded',NULL,NULL,1798589794016,'{"run":{"params":"2026-12-30T00:16:34+00:00"},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:39907/","sent_at":1798589794000,"journal":"41a64fb2305dc03be66190c69bffdfb1","placement":{"rivals":1}},"started_at":1798589794009,"finished_at":1798589794016}}');
INSERT INTO "runs" VALUES(100000046,100024,1002,1,'schedule',1798589794000,100024,1798589794000,100000046,NULL,'succeeded',NULL,NULL,1798589794025,'{"run":{"params":"2026-12-30T00:16:34+00:00"},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:43217/","sent_at":1798589794000,"journal":"26b3b1409e5c74625091e11e08c51b3a","placement":{"rivals":1}},"started_at":1798589794008,"finished_at":1798589794025}}');
INSERT INTO "runs" VALUES(100000047,100025,1002,1,'schedule',1798589794000,100025,1798589794000,100000047,NULL,'succeeded',NULL,NULL,1798589794017,'{"run":{"params":"2026-12-30T00:16:34+00:00"},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:39907/","sent_at":1798589794000,"journal":"41a64fb2305dc03be66190c69bffdfb1","placement":{"rivals":1}},"started_at":1798589794010,"finished_at":1798589794017}}');
INSERT INTO "runs" VALUES(100000048,100032,1002,1,'schedule',1798589794000,100032,1798589794000,100000048,NULL,'succeeded',NULL,NULL,1798589794025,'{"run":{"params":"2026-12-30T08:16:34+08:00"},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:43217/","sent_at":1798589794000,"journal":"26b3b1409e5c74625091e11e08c51b3a","placement":{"rivals":1}},"started_at":1798589794013,"finished_at":1798589794025}}');
INSERT INTO "runs" VALUES(100000049,100034,1002,1,'schedule',1798589794000,100034,1798589794000,100000049,NULL,'succeeded',NULL,NULL,1798589794025,'{"run":{"params":"2026-12-30T08:16:34+08:00"},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:43217/","sent_at":1798589794000,"journal":"26b3b1409e5c74625091e11e08c51b3a","placement":{"rivals":1}},"started_at":1798589794014,"finished_at":1798589794025}}');
INSERT INTO "runs" VALUES(100000050,100035,1002,1,'schedule',1798589794000,100035,1798589794000,100000050,NULL,'succeeded',NULL,NULL,1798589794017,'{"run":{"params":"2026-12-30T08:16:34+08:00"},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:39907/","sent_at":1798589794000,"journal":"41a64fb2305dc03be66190c69bffdfb1","placement":{"rivals":1}},"started_at":1798589794009,"finished_at":1798589794017}}');
INSERT INTO "runs" VALUES(100000051,100037,1002,1,'calendar',1798589794000,100037,1798589794000,100000051,NULL,'skipped','2026-12-30T08:16:34+08:00 is on a day off in calendar today-off (a holiday), and moved to 2026-12-31',NULL,1798589794000,'{"run":{"missed":{"count":1,"last_due_at":1798589794000},"closure":"day_off"}}');
INSERT INTO "runs" VALUES(100000052,100038,1002,1,'calendar',1798589794000,100038,1798589794000,100000052,NULL,'skipped','5 due times from 2026-12-30T08:16:34+08:00 to 2026-12-30T08:16:38+08:00 are on days off in calendar today-off (a holiday)',NULL,1798589794000,'{"run":{"missed":{"count":5,"last_due_at":1798589798000},"closure":"day_off"}}');
INSERT INTO "runs" VALUES(100000053,100039,1002,1,'calendar',1798589794000,100039,1798589794000,100000053,NULL,'skipped','5 due times from 2026-12-30T08:16:34+08:00 to 2026-12-30T08:16:38+08:00 are in a blackout of calendar blackout (Migration)',NULL,1798589794000,'{"run":{"missed":{"count":5,"last_due_at":1798589798000},"closure":"blackout"}}');
INSERT INTO "runs" VALUES(100000057,100022,1002,1,'schedule',1798589796000,100022,1798589796002,100000057,100000044,'succeeded',NULL,NULL,1798589796029,'{"run":{"params":"2026-12-30T00:16:36+00:00"},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:39907/","sent_at":1798589796002,"journal":"41a64fb2305dc03be66190c69bffdfb1","placement":{"rivals":1}},"started_at":1798589796018,"finished_at":1798589796029}}');
INSERT INTO "runs" VALUES(100000058,100028,1002,1,'schedule',1798589796000,100028,1798589796002,100000058,NULL,'succeeded',NULL,NULL,1798589796032,'{"run":{"params":"2026-12-30T08:16:34+08:00","spread":2000},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:43217/","sent_at":1798589796002,"journal":"26b3b1409e5c74625091e11e08c51b3a","placement":{"rivals":1}},"started_at":1798589796021,"finished_at":1798589796032}}');
INSERT INTO "runs" VALUES(100000059,100030,1002,1,'schedule',1798589796000,100030,1798589796002,100000059,NULL,'succeeded',NULL,NULL,1798589796032,'{"run":{"params":"2026-12-30T00:16:34+00:00","spread":2000},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:43217/","sent_at":1798589796002,"journal":"26b3b1409e5c74625091e11e08c51b3a","placement":{"rivals":1}},"started_at":1798589796020,"finished_at":1798589796032}}');
INSERT INTO "runs" VALUES(100000060,100040,1002,1,'schedule',1798589796000,100040,1798589796002,100000060,NULL,'succeeded',NULL,NULL,1798589796028,'{"run":{"params":"2026-12-30T08:16:36+08:00"},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:43217/","sent_at":1798589796002,"journal":"26b3b1409e5c74625091e11e08c51b3a","placement":{"rivals":1}},"started_at":1798589796019,"finished_at":1798589796028}}');
INSERT INTO "runs" VALUES(100000062,100027,1002,1,'parent',1798589796000,NULL,1798589796123,100000058,NULL,'succeeded',NULL,NULL,1798589796145,'{"run":{"parent_id":100000058,"params":"2026-12-30T08:16:34+08:00","spread":2000},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:39907/","sent_at":1798589796123,"journal":"41a64fb2305dc03be66190c69bffdfb1","placement":{"rivals":1}},"started_at":1798589796132,"finished_at":1798589796145}}');
INSERT INTO "runs" VALUES(100000063,100024,1002,1,'schedule',1798589797000,100024,1798589797001,100000063,100000046,'succeeded',NULL,NULL,1798589797017,'{"run":{"params":"2026-12-30T00:16:37+00:00"},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:39907/","sent_at":1798589797001,"journal":"41a64fb2305dc03be66190c69bffdfb1","placement":{"rivals":1}},"started_at":1798589797010,"finished_at":1798589797017}}');
INSERT INTO "runs" VALUES(100000064,100036,1002,1,'schedule',1798589797000,100036,1798589797001,100000064,NULL,'succeeded',NULL,NULL,1798589797016,'{"run":{"params":"2026-12-30T08:16:34+08:00","spread":3000},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:43217/","sent_at":1798589797001,"journal":"26b3b1409e5c74625091e11e08c51b3a","placement":{"rivals":1}},"started_at":1798589797010,"finished_at":1798589797016}}');
INSERT INTO "runs" VALUES(100000065,100022,1002,1,'schedule',1798589798000,100022,1798589798000,100000065,100000057,'succeeded',NULL,NULL,1798589798021,'{"run":{"params":"2026-12-30T00:16:38+00:00"},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:43217/","sent_at":1798589798000,"journal":"26b3b1409e5c74625091e11e08c51b3a","placement":{"rivals":1}},"started_at":1798589798014,"finished_at":1798589798021}}');
INSERT INTO "runs" VALUES(100000066,100029,1002,1,'schedule',1798589798000,100029,1798589798000,100000066,NULL,'succeeded',NULL,NULL,1798589798036,'{"run":{"params":"2026-12-30T08:16:34+08:00","spread":4000},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:39907/","sent_at":1798589798000,"journal":"41a64fb2305dc03be66190c69bffdfb1","placement":{"rivals":1}},"started_at":1798589798021,"finished_at":1798589798036}}');
INSERT INTO "runs" VALUES(100000067,100030,1002,1,'schedule',1798589798000,100030,1798589798000,100000067,100000059,'succeeded',NULL,NULL,1798589798025,'{"run":{"params":"2026-12-30T00:16:36+00:00","spread":2000},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:39907/","sent_at":1798589798000,"journal":"41a64fb2305dc03be66190c69bffdfb1","placement":{"rivals":1}},"started_at":1798589798014,"finished_at":1798589798025}}');
INSERT INTO "runs" VALUES(100000068,100041,1002,1,'schedule',1798589798000,100041,1798589798000,100000068,NULL,'succeeded',NULL,NULL,1798589798036,'{"run":{"params":"2026-12-30T00:16:38+00:00"},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:39907/","sent_at":1798589798000,"journal":"41a64fb2305dc03be66190c69bffdfb1","placement":{"rivals":1}},"started_at":1798589798021,"finished_at":1798589798036}}');
INSERT INTO "runs" VALUES(100000069,100024,1002,1,'schedule',1798589800000,100024,1798589800003,100000069,100000063,'succeeded',NULL,NULL,1798589800061,'{"run":{"params":"2026-12-30T00:16:40+00:00"},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:43217/","sent_at":1798589800003,"journal":"26b3b1409e5c74625091e11e08c51b3a","placement":{"rivals":1}},"started_at":1798589800033,"finished_at":1798589800061}}');
INSERT INTO "runs" VALUES(100000070,100029,1002,1,'schedule',1798589800000,100029,1798589800003,100000070,100000066,'succeeded',NULL,NULL,1798589800052,'{"run":{"params":"2026-12-30T08:16:36+08:00","spread":4000},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:43217/","sent_at":1798589800003,"journal":"26b3b1409e5c74625091e11e08c51b3a","placement":{"rivals":1}},"started_at":1798589800043,"finished_at":1798589800052}}');
INSERT INTO "runs" VALUES(100000071,100030,1002,1,'schedule',1798589800000,100030,1798589800003,100000071,100000067,'succeeded',NULL,NULL,1798589800044,'{"run":{"params":"2026-12-30T00:16:38+00:00","spread":2000},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:43217/","sent_at":1798589800003,"journal":"26b3b1409e5c74625091e11e08c51b3a","placement":{"rivals":1}},"started_at":1798589800030,"finished_at":1798589800044}}');
INSERT INTO "runs" VALUES(100000072,100029,1002,1,'schedule',1798589802000,100029,1798589802002,100000072,100000070,'succeeded',NULL,NULL,1798589802222,'{"run":{"params":"2026-12-30T08:16:38+08:00","spread":4000},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:39907/","sent_at":1798589802002,"journal":"41a64fb2305dc03be66190c69bffdfb1","placement":{"rivals":1}},"started_at":1798589802212,"finished_at":1798589802222}}');
INSERT INTO "runs" VALUES(100000073,100029,1002,1,'schedule',1798589804000,100029,1798589804002,100000073,100000072,'succeeded',NULL,NULL,1798589804019,'{"run":{"params":"2026-12-30T08:16:40+08:00","spread":4000},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:43217/","sent_at":1798589804002,"journal":"26b3b1409e5c74625091e11e08c51b3a","placement":{"rivals":1}},"started_at":1798589804012,"finished_at":1798589804019}}');
INSERT INTO "runs" VALUES(100000074,100032,1002,2,'schedule',1798589804000,100032,1798589804002,100000074,100000048,'succeeded',NULL,NULL,1798589804020,'{"run":{"params":"2026-12-30T08:16:34+08:00","spread":10000},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:39907/","sent_at":1798589804002,"journal":"41a64fb2305dc03be66190c69bffdfb1","placement":{"rivals":1}},"started_at":1798589804012,"finished_at":1798589804020}}');
INSERT INTO "runs" VALUES(100000075,100042,1002,1,'misfire',1798589808000,100042,1798589816170,100000075,NULL,'skipped','3 due times from 2026-12-30T00:16:48Z to 2026-12-30T00:16:50Z were missed while no admin could fire the job; the misfire policy is skip',NULL,1798589816170,'{"run":{"missed":{"count":3,"last_due_at":1798589810000}}}');
INSERT INTO "runs" VALUES(100000076,100043,1002,1,'misfire',1798589808000,100043,1798589816170,100000076,NULL,'skipped','2 due times from 2026-12-30T00:16:48Z to 2026-12-30T00:16:49Z were missed while no admin could fire the job; fire_once runs only the latest',NULL,1798589816170,'{"run":{"missed":{"count":2,"last_due_at":1798589809000}}}');
INSERT INTO "runs" VALUES(100000077,100043,1002,1,'misfire',1798589810000,100043,1798589816170,100000077,100000076,'succeeded',NULL,NULL,1798589816189,'{"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:39907/","sent_at":1798589816170,"journal":"41a64fb2305dc03be66190c69bffdfb1","placement":{"rivals":1}},"started_at":1798589816183,"finished_at":1798589816189}}');
INSERT INTO "runs" VALUES(100000078,100044,1002,1,'misfire',1798589808000,100044,1798589816170,100000078,NULL,'succeeded',NULL,NULL,1798589816188,'{"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:43217/","sent_at":1798589816170,"journal":"26b3b1409e5c74625091e11e08c51b3a","placement":{"rivals":1}},"started_at":1798589816182,"finished_at":1798589816188}}');
INSERT INTO "runs" VALUES(100000079,100044,1002,1,'misfire',1798589809000,100044,1798589816170,100000079,100000078,'succeeded',NULL,NULL,1798589816189,'{"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:39907/","sent_at":1798589816170,"journal":"41a64fb2305dc03be66190c69bffdfb1","placement":{"rivals":1}},"started_at":1798589816181,"finished_at":1798589816189}}');
INSERT INTO "runs" VALUES(100000080,100044,1002,1,'misfire',1798589810000,100044,1798589816170,100000080,100000079,'succeeded',NULL,NULL,1798589816196,'{"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:43217/","sent_at":1798589816170,"journal":"26b3b1409e5c74625091e11e08c51b3a","placement":{"rivals":1}},"started_at":1798589816191,"finished_at":1798589816196}}');
INSERT INTO "runs" VALUES(100000081,100028,1002,1,'backfill',1798244196000,NULL,1798589816295,100000081,100000058,'succeeded',NULL,NULL,1798589816305,'{"run":{"started_by":"token recorder","params":"2026-12-26T08:16:34+08:00","backfill_id":1,"spread":2000},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:39907/","sent_at":1798589816295,"journal":"41a64fb2305dc03be66190c69bffdfb1","placement":{"rivals":1}},"started_at":1798589816301,"finished_at":1798589816305}}');
INSERT INTO "runs" VALUES(100000082,100027,1002,1,'parent',1798244196000,NULL,1798589816314,100000081,100000062,'succeeded',NULL,NULL,1798589816322,'{"run":{"parent_id":100000081,"params":"2026-12-26T08:16:34+08:00","spread":2000},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:43217/","sent_at":1798589816314,"journal":"26b3b1409e5c74625091e11e08c51b3a","placement":{"rivals":1}},"started_at":1798589816319,"finished_at":1798589816322}}');
INSERT INTO "runs" VALUES(100000083,100028,1002,1,'backfill',1798330596000,NULL,1798589816333,100000083,100000081,'succeeded',NULL,NULL,1798589816340,'{"run":{"started_by":"token recorder","params":"2026-12-27T08:16:34+08:00","backfill_id":1,"spread":2000},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:43217/","sent_at":1798589816333,"journal":"26b3b1409e5c74625091e11e08c51b3a","placement":{"rivals":1}},"started_at":1798589816337,"finished_at":1798589816340}}');
INSERT INTO "runs" VALUES(100000084,100027,1002,1,'parent',1798330596000,NULL,1798589816348,100000083,100000082,'succeeded',NULL,NULL,1798589816357,'{"run":{"parent_id":100000083,"params":"2026-12-27T08:16:34+08:00","spread":2000},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:39907/","sent_at":1798589816348,"journal":"41a64fb2305dc03be66190c69bffdfb1","placement":{"rivals":1}},"started_at":1798589816353,"finished_at":1798589816357}}');
INSERT INTO "runs" VALUES(100000085,100028,1002,1,'backfill',1798416996000,NULL,1798589816367,100000085,100000083,'succeeded',NULL,NULL,1798589816375,'{"run":{"started_by":"token recorder","params":"2026-12-28T08:16:34+08:00","backfill_id":1,"spread":2000},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:39907/","sent_at":1798589816367,"journal":"41a64fb2305dc03be66190c69bffdfb1","placement":{"rivals":1}},"started_at":1798589816372,"finished_at":1798589816375}}');
INSERT INTO "runs" VALUES(100000086,100027,1002,1,'parent',1798416996000,NULL,1798589816384,100000085,100000084,'succeeded',NULL,NULL,1798589816392,'{"run":{"parent_id":100000085,"params":"2026-12-28T08:16:34+08:00","spread":2000},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:43217/","sent_at":1798589816384,"journal":"26b3b1409e5c74625091e11e08c51b3a","placement":{"rivals":1}},"started_at":1798589816388,"finished_at":1798589816392}}');
INSERT INTO "runs" VALUES(100000090,100046,1002,1,'backfill',1798265816000,NULL,1798589816766,100000090,NULL,'killed','killed by token recorder, with all the job''s runs',NULL,1798589816917,'{"run":{"started_by":"token recorder","backfill_id":3,"kill":"killed by token recorder, with all the job''s runs"},"attempt":{"number":1,"state":"killed","message":"killed by token recorder, with all the job''s runs","delivery":{"executor":"http://127.0.0.1:43217/","sent_at":1798589816766,"journal":"26b3b1409e5c74625091e11e08c51b3a","placement":{"rivals":1}},"started_at":1798589816771,"finished_at":1798589816917,"stop":{"reason":"killed by token recorder, with all the job''s runs","delivered":true}}}');
INSERT INTO "runs" VALUES(100000091,100047,1002,1,'backfill',1798265816000,NULL,1798589817015,100000091,NULL,'succeeded',NULL,NULL,1798589817023,'{"run":{"started_by":"token recorder","params":"2026-12-26","backfill_id":4},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:39907/","sent_at":1798589817015,"journal":"41a64fb2305dc03be66190c69bffdfb1","placement":{"rivals":1}},"started_at":1798589817019,"finished_at":1798589817023}}');
INSERT INTO "runs" VALUES(100000092,100047,1002,1,'backfill',1798352216000,NULL,1798589817030,100000092,100000091,'running',NULL,1798589832066,NULL,'{"run":{"started_by":"token recorder","params":"2026-12-27","backfill_id":4},"attempt":{"number":1,"state":"running","delivery":{"executor":"http://127.0.0.1:43217/","sent_at":1798589817030,"journal":"26b3b1409e5c74625091e11e08c51b3a","placement":{"rivals":1}},"started_at":1798589817035,"pending":{"wake_at":1798589832066,"probed_at":1798589827066}}}');
INSERT INTO "runs" VALUES(100000093,100051,1002,1,'api',1798589817158,NULL,1798589817158,100000093,NULL,'running',NULL,1798589832193,NULL,'{"run":{"started_by":"token recorder"},"attempt":{"number":1,"state":"running","delivery":{"executor":"http://127.0.0.1:39907/","sent_at":1798589817158,"journal":"41a64fb2305dc03be66190c69bffdfb1","placement":{"rivals":1}},"started_at":1798589817163,"pending":{"wake_at":1798589832193,"probed_at":1798589827193}}}');
INSERT INTO "runs" VALUES(100000094,100051,1002,1,'api',1798589817478,NULL,1798589817478,100000094,100000093,'waiting','waiting for a slot: the job''s max_concurrent is 1',1798589862478,NULL,'{"run":{"started_by":"token recorder"},"attempt":{"number":1,"state":"waiting","message":"waiting for a slot: the job''s max_concurrent is 1","pending":{"wake_at":1798589862478,"gated":true}}}');
INSERT INTO "runs" VALUES(100000095,100052,1002,1,'api',1798589817492,NULL,1798589817492,100000095,NULL,'waiting','attempt 2 of 2 is due at 2026-12-30T00:26:57Z, after: exit code 3: cannot close',1798590417507,NULL,'{"run":{"started_by":"token recorder"},"attempt":{"number":1,"state":"failed","message":"exit code 3: cannot close","delivery":{"executor":"http://127.0.0.1:43217/","sent_at":1798589817492,"journal":"26b3b1409e5c74625091e11e08c51b3a","placement":{"rivals":1}},"started_at":1798589817497,"finished_at":1798589817503},"more":true}');
INSERT INTO "runs" VALUES(100000097,100050,1002,1,'schedule',1798589818000,100050,1798589818000,100000097,NULL,'running',NULL,1798589833050,NULL,'{"attempt":{"number":1,"state":"running","delivery":{"executor":"http://127.0.0.1:43217/","sent_at":1798589818000,"journal":"26b3b1409e5c74625091e11e08c51b3a","placement":{"rivals":1}},"started_at":1798589818011,"pending":{"wake_at":1798589833050,"probed_at":1798589828050}}}');
INSERT INTO "runs" VALUES(100000098,100049,1002,1,'schedule',1798589821000,100049,1798589821004,100000098,NULL,'running',NULL,1798589831050,NULL,'{"run":{"spread":1000},"attempt":{"number":1,"state":"running","delivery":{"executor":"http://127.0.0.1:39907/","sent_at":1798589821004,"journal":"41a64fb2305dc03be66190c69bffdfb1","placement":{"rivals":1}},"started_at":1798589821015,"pending":{"wake_at":1798589831050,"probed_at":1798589826050}}}');
INSERT INTO "runs" VALUES(100000099,100049,1002,1,'api',1798589821034,NULL,1798589821034,100000099,100000098,'queued',NULL,1798589831082,NULL,'{"run":{"started_by":"token recorder"},"attempt":{"number":1,"state":"queued","delivery":{"executor":"http://127.0.0.1:39907/","sent_at":1798589821034,"journal":"41a64fb2305dc03be66190c69bffdfb1","placement":{"rivals":1}},"pending":{"wake_at":1798589831082,"probed_at":1798589826082}}}');
INSERT INTO "runs" VALUES(100000100,100054,1002,1,'api',1798589821188,NULL,1798589821188,100000100,NULL,'succeeded',NULL,NULL,1798589821202,'{"run":{"started_by":"token recorder"},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:43217/","sent_at":1798589821188,"journal":"26b3b1409e5c74625091e11e08c51b3a","placement":{"rivals":1}},"started_at":1798589821193,"finished_at":1798589821202}}');
INSERT INTO "runs" VALUES(100000101,100055,1002,1,'api',1798589821316,NULL,1798589821316,100000101,NULL,'failed','exit code 3: cannot close',NULL,1798589821324,'{"run":{"started_by":"token recorder"},"attempt":{"number":1,"state":"failed","message":"exit code 3: cannot close","delivery":{"executor":"http://127.0.0.1:39907/","sent_at":1798589821316,"journal":"41a64fb2305dc03be66190c69bffdfb1","placement":{"rivals":1}},"started_at":1798589821320,"finished_at":1798589821324}}');
INSERT INTO "runs" VALUES(100000102,100056,1002,1,'api',1798589821436,NULL,1798589821436,100000102,NULL,'succeeded',NULL,NULL,1798589821445,'{"run":{"started_by":"token recorder"},"attempt":{"number":1,"state":"succeeded","delivery":{"executor":"http://127.0.0.1:43217/","sent_at":1798589821436,"journal":"26b3b1409e5c74625091e11e08c51b3a","placement":{"rivals":1}},"started_at":1798589821440,"finished_at":1798589821445}}');
CREATE TABLE sessions (
    secret_hash TEXT PRIMARY KEY,
    user_id     INTEGER NOT NULL,
    expires_at  INTEGER NOT NULL
);
INSERT INTO "sessions" VALUES('9cdb2d8e2d4f4131a9dd4f6872020c2cfc306f1a8a48862d9d0e7d5d5909f26d',1,1799194573549);
CREATE TABLE trigger_keys (
    job_id       INTEGER NOT NULL,
    key_hash     TEXT NOT NULL,
    request_hash TEXT NOT NULL,
    run_id       INTEGER NOT NULL,
    created_at   INTEGER NOT NULL,
    PRIMARY KEY (job_id, key_hash)
) WITHOUT ROWID;
INSERT INTO "trigger_keys" VALUES(100005,'de5f2cbf4c10a0d146f2a671aac363e8','fc3ae8d1fb38bb57f5c6a176a095c848',100000006,1798589776492);
CREATE TABLE unsuccessful_runs (
    run_id      INTEGER PRIMARY KEY,
    job_id      INTEGER NOT NULL,
    group_id    INTEGER NOT NULL,
    state       TEXT NOT NULL,
    failed_at   INTEGER,
    fingerprint INTEGER
);
INSERT INTO "unsuccessful_runs" VALUES(2,2,1,'failed',1798503373000,21958407923221166);
INSERT INTO "unsuccessful_runs" VALUES(100000004,100003,1004,'failed',1798589774414,66348863321771779);
INSERT INTO "unsuccessful_runs" VALUES(100000005,100004,1004,'lost',1798589775066,52611613048787341);
INSERT INTO "unsuccessful_runs" VALUES(100000009,100006,1002,'failed',1798589776758,3855585515088803);
INSERT INTO "unsuccessful_runs" VALUES(100000010,100006,1002,'failed',1798589776877,3855585515088803);
INSERT INTO "unsuccessful_runs" VALUES(100000013,100008,1002,'failed',1798589779277,64673042382492111);
INSERT INTO "unsuccessful_runs" VALUES(100000016,100009,1002,'timed_out',1798589780392,62813835115910172);
INSERT INTO "unsuccessful_runs" VALUES(100000017,100010,1002,'killed',NULL,NULL);
INSERT INTO "unsuccessful_runs" VALUES(100000018,100010,1002,'skipped',NULL,NULL);
INSERT INTO "unsuccessful_runs" VALUES(100000019,100011,1003,'failed',1798589780988,50825283471281111);
INSERT INTO "unsuccessful_runs" VALUES(100000021,100013,1002,'failed',1798589781267,21632079193458332);
INSERT INTO "unsuccessful_runs" VALUES(100000028,100016,1002,'failed',1798589781619,66348863321771779);
INSERT INTO "unsuccessful_runs" VALUES(100000029,100017,1002,'skipped',NULL,NULL);
INSERT INTO "unsuccessful_runs" VALUES(100000032,100016,1002,'failed',1798589781748,66348863321771779);
INSERT INTO "unsuccessful_runs" VALUES(100000033,100017,1002,'skipped',NULL,NULL);
INSERT INTO "unsuccessful_runs" VALUES(100000037,100017,1002,'skipped',NULL,NULL);
INSERT INTO "unsuccessful_runs" VALUES(100000043,100021,1002,'failed',1798589794026,40357404309429122);
INSERT INTO "unsuccessful_runs" VALUES(100000051,100037,1002,'skipped',NULL,NULL);
INSERT INTO "unsuccessful_runs" VALUES(100000052,100038,1002,'skipped',NULL,NULL);
INSERT INTO "unsuccessful_runs" VALUES(100000053,100039,1002,'skipped',NULL,NULL);
INSERT INTO "unsuccessful_runs" VALUES(100000075,100042,1002,'skipped',NULL,NULL);
INSERT INTO "unsuccessful_runs" VALUES(100000076,100043,1002,'skipped',NULL,NULL);
INSERT INTO "unsuccessful_runs" VALUES(100000090,100046,1002,'killed',NULL,NULL);
INSERT INTO "unsuccessful_runs" VALUES(100000101,100055,1002,'failed',1798589821324,21632079193458332);
CREATE TABLE users (
    id            INTEGER PRIMARY KEY,
    name          TEXT NOT NULL,
    name_key      TEXT NOT NULL UNIQUE,
    password_hash TEXT NOT NULL,
    rights        TEXT NOT NULL,
    signed_in_at  INTEGER
);
INSERT INTO "users" VALUES(1,'admin','admin','$argon2id$v=19$m=19456,t=2,p=1$WpTgiyWCN14oVMt6v+YfXw$NZtxGb7Md8cqUcAJHddvtHVPFcW3MsJK2UkMSA0/DLg','{"administrator":true,"grants":[]}',1798589773549);
INSERT INTO "users" VALUES(2,'li','li','sha256:$argon2id$v=19$m=19456,t=2,p=1$9DUDX4Zp2WK3NDkw1RBSFQ$573fStjFdFpKhP90IVSNWWJVkeQlR/aU816N/LWU2hM','{"administrator":false,"grants":[{"group_id":1,"role":"editor","scripts":true}]}',NULL);
INSERT INTO "users" VALUES(3,'Bo','bo','$argon2id$v=19$m=19456,t=2,p=1$eOOX79p+BHaEZD2D3R6dhw$26noWPogk6kw7cma98x54UCVXjshx2kALyHCzNrYfoQ','{"administrator":false,"grants":[{"group_id":1002,"role":"editor","scripts":true}]}',NULL);
CREATE INDEX jobs_deleted ON jobs (deleted_at) WHERE deleted_at IS NOT NULL;
CREATE INDEX job_tags_by_job ON job_tags (job_id);
CREATE INDEX job_cursors_by_due ON job_cursors (next_due_at) WHERE next_due_at IS NOT NULL;
CREATE INDEX runs_live ON runs (wake_at, job_id) WHERE wake_at IS NOT NULL;
CREATE INDEX runs_by_group ON runs (group_id, id);
CREATE INDEX runs_by_cause ON runs (cause, id) WHERE cause <> 'schedule';
CREATE INDEX later_attempts_by_run ON later_attempts (run_id);
CREATE INDEX backfills_by_job ON backfills (job_id, id);
CREATE INDEX backfills_by_end ON backfills (finished_at, id);
CREATE INDEX unsuccessful_runs_by_job ON unsuccessful_runs (job_id, state, run_id);
CREATE INDEX unsuccessful_runs_by_state ON unsuccessful_runs (state, run_id);
CREATE INDEX unsuccessful_runs_by_group ON unsuccessful_runs (group_id, state, run_id);
CREATE INDEX failures_by_time ON unsuccessful_runs (failed_at, job_id, fingerprint) WHERE failed_at IS NOT NULL;
CREATE INDEX failures_by_group ON unsuccessful_runs (group_id, failed_at, job_id, fingerprint) WHERE failed_at IS NOT NULL;
CREATE INDEX failing_jobs_by_run ON failing_jobs (run_id);
CREATE INDEX trigger_keys_by_age ON trigger_keys (created_at);
CREATE INDEX deadlines_by_job ON deadlines (job_id);
CREATE INDEX deadlines_due ON deadlines (check_at);
CREATE INDEX incidents_by_job ON incidents (job_id, id);
CREATE INDEX incidents_by_group ON incidents (group_id, id);
CREATE INDEX incidents_by_end ON incidents (closed_at, id);
CREATE INDEX incidents_due ON incidents (wake_at) WHERE wake_at IS NOT NULL;
CREATE INDEX deliveries_by_state ON deliveries (state, channel_id, address, id);
CREATE INDEX deliveries_by_channel ON deliveries (channel_id, id);
CREATE INDEX deliveries_by_incident ON deliveries (incident_id, id);
CREATE INDEX log_copies_by_run ON log_copies (run_id);
CREATE INDEX log_copies_due ON log_copies (next_try_at) WHERE next_try_at IS NOT NULL;
CREATE INDEX audit_log_by_actor ON audit_log (actor_key, id);
CREATE INDEX audit_log_by_action ON audit_log (action, id);
CREATE INDEX audit_log_by_group ON audit_log (group_id, id);
CREATE INDEX audit_log_by_job ON audit_log (job_id, id);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('api_tokens',2);
INSERT INTO "sqlite_sequence" VALUES('audit_log',177);
INSERT INTO "sqlite_sequence" VALUES('alarm_signals',19);
INSERT INTO "sqlite_sequence" VALUES('deliveries',12);
INSERT INTO "sqlite_sequence" VALUES('flow_steps',29);
INSERT INTO "sqlite_sequence" VALUES('clearings',6);
INSERT INTO "sqlite_sequence" VALUES('deadlines',4);
COMMIT;
