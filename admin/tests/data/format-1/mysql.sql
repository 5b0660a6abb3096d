CREATE TABLE `_sqlx_migrations` (
  `version` bigint(20) NOT NULL,
  `description` text NOT NULL,
  `installed_on` timestamp NOT NULL DEFAULT current_timestamp(),
  `success` tinyint(1) NOT NULL,
  `checksum` blob NOT NULL,
  `execution_time` bigint(20) NOT NULL,
  PRIMARY KEY (`version`)
) ENGINE=InnoDB DEFAULT CHARSET=latin1 COLLATE=latin1_swedish_ci;
INSERT INTO `_sqlx_migrations` VALUES (1,'initial','2026-12-30 00:16:13',1,0x43E42118B047761024FAC52DE87D8C036E837ED0D90E575DB5846F6F9C8438BEDAC2A91B71E3E7B44279EC3FC662898A,1202156951);
CREATE TABLE `alarm_signals` (
  `id` bigint(20) NOT NULL AUTO_INCREMENT,
  `details` mediumtext NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB AUTO_INCREMENT=20 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO `alarm_signals` VALUES (19,'{\"subject\":{\"job\":100055},\"sign\":{\"trouble\":{\"kind\":\"failed\",\"at\":1798589824666,\"reason\":\"exit code 3: cannot close\",\"run_id\":100000101,\"run_state\":\"failed\",\"due_at\":1798589824596,\"attempts\":1,\"attempt_id\":100000101,\"executor\":\"http://127.0.0.1:42373/\",\"in_a_row\":1,\"is_the_jobs_own\":true}}}');
CREATE TABLE `api_tokens` (
  `id` bigint(20) NOT NULL AUTO_INCREMENT,
  `secret_hash` varchar(64) NOT NULL,
  `user_id` bigint(20) DEFAULT NULL,
  `name` varchar(400) NOT NULL,
  `created_at` bigint(20) NOT NULL,
  `expires_at` bigint(20) DEFAULT NULL,
  `used_at` bigint(20) DEFAULT NULL,
  PRIMARY KEY (`id`),
  UNIQUE KEY `secret_hash` (`secret_hash`)
) ENGINE=InnoDB AUTO_INCREMENT=3 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO `api_tokens` VALUES (1,'f4375ed632a559f3b0488090291bf8859d96d13467d98e0b9455966f3169114e',NULL,'recorder',1798589774567,NULL,1798589774909);
INSERT INTO `api_tokens` VALUES (2,'70a6198f76c6a2fc65f2ca594c2f84305ba0216f1c00b5ddcd5f7d522a3c29ee',NULL,'expiring',1798589775471,1801181775471,NULL);
CREATE TABLE `audit_log` (
  `id` bigint(20) NOT NULL AUTO_INCREMENT,
  `done_at` bigint(20) NOT NULL,
  `actor` mediumtext NOT NULL,
  `actor_key` varchar(500) NOT NULL,
  `action` varchar(40) NOT NULL,
  `subject` mediumtext NOT NULL,
  `group_id` bigint(20) DEFAULT NULL,
  `job_id` bigint(20) DEFAULT NULL,
  `revision` bigint(20) DEFAULT NULL,
  `run_id` bigint(20) DEFAULT NULL,
  `detail` mediumtext NOT NULL,
  PRIMARY KEY (`id`),
  KEY `audit_log_by_actor` (`actor_key`,`id`),
  KEY `audit_log_by_action` (`action`,`id`),
  KEY `audit_log_by_group` (`group_id`,`id`),
  KEY `audit_log_by_job` (`job_id`,`id`)
) ENGINE=InnoDB AUTO_INCREMENT=178 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO `audit_log` VALUES (1,1798589774567,'(command line)','(command line)','token_create','recorder',NULL,NULL,NULL,NULL,'does not expire');
INSERT INTO `audit_log` VALUES (2,1798589774800,'(command line)','(command line)','import','XXL-JOB',NULL,NULL,NULL,NULL,'groups: 1 new\njobs: 2 new\nscript versions: 0\nusers: 1 new\ndaily totals: 1\nruns: 2');
INSERT INTO `audit_log` VALUES (3,1798589774893,'admin','admin','sign_in','admin',NULL,NULL,NULL,NULL,'from 127.0.0.1');
INSERT INTO `audit_log` VALUES (4,1798589774917,'token recorder','token recorder','channel_create','on-call',NULL,NULL,NULL,NULL,'webhook: 127.0.0.1');
INSERT INTO `audit_log` VALUES (5,1798589774947,'token recorder','token recorder','channel_create','broken',NULL,NULL,NULL,NULL,'webhook: 127.0.0.1');
INSERT INTO `audit_log` VALUES (6,1798589774980,'token recorder','token recorder','group_create','billing',1002,NULL,NULL,NULL,'title: \"\" → \"账单\"\nchannels: [] → [on-call]');
INSERT INTO `audit_log` VALUES (7,1798589775225,'token recorder','token recorder','group_create','by-hand',1003,NULL,NULL,NULL,'title: \"\" → \"by-hand\"\nchannels: [] → [broken]');
INSERT INTO `audit_log` VALUES (8,1798589775247,'token recorder','token recorder','group_token_change','by-hand',1003,NULL,NULL,NULL,'overlap of 24 h');
INSERT INTO `audit_log` VALUES (9,1798589775335,'token recorder','token recorder','group_update','by-hand',1003,NULL,NULL,NULL,'addresses: [] → [http://127.0.0.1:41271/, http://127.0.0.1:41079/]');
INSERT INTO `audit_log` VALUES (10,1798589775375,'token recorder','token recorder','executor_out','by-hand',1003,NULL,NULL,NULL,'http://127.0.0.1:41079/');
INSERT INTO `audit_log` VALUES (11,1798589775462,'token recorder','token recorder','user_create','Bo',NULL,NULL,NULL,NULL,'billing: none → editor with scripts');
INSERT INTO `audit_log` VALUES (12,1798589775471,'token recorder','token recorder','token_create','expiring',NULL,NULL,NULL,NULL,'expires in 30 d');
INSERT INTO `audit_log` VALUES (13,1798589775489,'token recorder','token recorder','group_create','gone',1004,NULL,NULL,NULL,'title: \"\" → \"gone\"');
INSERT INTO `audit_log` VALUES (14,1798589775585,'token recorder','token recorder','job_create','gone/copied',1004,100003,1,NULL,'');
INSERT INTO `audit_log` VALUES (15,1798589775585,'token recorder','token recorder','script_edit','gone/copied',1004,100003,1,NULL,'');
INSERT INTO `audit_log` VALUES (16,1798589775607,'token recorder','token recorder','job_create','gone/lost',1004,100004,1,NULL,'');
INSERT INTO `audit_log` VALUES (17,1798589775607,'token recorder','token recorder','script_edit','gone/lost',1004,100004,1,NULL,'');
INSERT INTO `audit_log` VALUES (18,1798589775624,'token recorder','token recorder','trigger','gone/copied',1004,100003,NULL,100000003,'params: 0');
INSERT INTO `audit_log` VALUES (19,1798589775754,'token recorder','token recorder','trigger','gone/copied',1004,100003,NULL,100000004,'params: 1');
INSERT INTO `audit_log` VALUES (20,1798589775891,'token recorder','token recorder','trigger','gone/lost',1004,100004,NULL,100000005,'');
INSERT INTO `audit_log` VALUES (21,1798589777803,'token recorder','token recorder','job_create','billing/typed',1002,100005,1,NULL,'');
INSERT INTO `audit_log` VALUES (22,1798589777803,'token recorder','token recorder','script_edit','billing/typed',1002,100005,1,NULL,'');
INSERT INTO `audit_log` VALUES (23,1798589777822,'token recorder','token recorder','trigger','billing/typed',1002,100005,NULL,100000006,'params: it\'s \\ \"typed\" 🔔');
INSERT INTO `audit_log` VALUES (24,1798589777951,'token recorder','token recorder','trigger','billing/typed',1002,100005,NULL,100000007,'params: typed ${belfry.due_at:%F}');
INSERT INTO `audit_log` VALUES (25,1798589778078,'token recorder','token recorder','trigger','billing/typed',1002,100005,NULL,100000008,'params: typed 2026-12-30');
INSERT INTO `audit_log` VALUES (26,1798589778093,'token recorder','token recorder','job_create','billing/dated',1002,100006,1,NULL,'');
INSERT INTO `audit_log` VALUES (27,1798589778093,'token recorder','token recorder','script_edit','billing/dated',1002,100006,1,NULL,'');
INSERT INTO `audit_log` VALUES (28,1798589778119,'token recorder','token recorder','trigger','billing/dated',1002,100006,NULL,100000009,'params: day 2026-01-27');
INSERT INTO `audit_log` VALUES (29,1798589778242,'token recorder','token recorder','trigger','billing/dated',1002,100006,NULL,100000010,'');
INSERT INTO `audit_log` VALUES (30,1798589778364,'token recorder','token recorder','job_create','billing/retried',1002,100007,1,NULL,'');
INSERT INTO `audit_log` VALUES (31,1798589778364,'token recorder','token recorder','script_edit','billing/retried',1002,100007,1,NULL,'');
INSERT INTO `audit_log` VALUES (32,1798589778380,'token recorder','token recorder','trigger','billing/retried',1002,100007,NULL,100000011,'');
INSERT INTO `audit_log` VALUES (33,1798589779581,'token recorder','token recorder','job_create','billing/broadcast',1002,100008,1,NULL,'');
INSERT INTO `audit_log` VALUES (34,1798589779581,'token recorder','token recorder','script_edit','billing/broadcast',1002,100008,1,NULL,'');
INSERT INTO `audit_log` VALUES (35,1798589779599,'token recorder','token recorder','trigger','billing/broadcast',1002,100008,NULL,100000013,'');
INSERT INTO `audit_log` VALUES (36,1798589780798,'token recorder','token recorder','job_create','billing/timed-out',1002,100009,1,NULL,'');
INSERT INTO `audit_log` VALUES (37,1798589780798,'token recorder','token recorder','script_edit','billing/timed-out',1002,100009,1,NULL,'');
INSERT INTO `audit_log` VALUES (38,1798589780811,'token recorder','token recorder','trigger','billing/timed-out',1002,100009,NULL,100000016,'');
INSERT INTO `audit_log` VALUES (39,1798589781991,'token recorder','token recorder','job_create','billing/killed',1002,100010,1,NULL,'');
INSERT INTO `audit_log` VALUES (40,1798589781991,'token recorder','token recorder','script_edit','billing/killed',1002,100010,1,NULL,'');
INSERT INTO `audit_log` VALUES (41,1798589782006,'token recorder','token recorder','trigger','billing/killed',1002,100010,NULL,100000017,'');
INSERT INTO `audit_log` VALUES (42,1798589782345,'token recorder','token recorder','trigger','billing/killed',1002,100010,NULL,100000018,'');
INSERT INTO `audit_log` VALUES (43,1798589782367,'token recorder','token recorder','kill','billing/killed',1002,100010,NULL,100000017,'');
INSERT INTO `audit_log` VALUES (44,1798589782379,'token recorder','token recorder','job_create','by-hand/refused',1003,100011,1,NULL,'');
INSERT INTO `audit_log` VALUES (45,1798589782394,'token recorder','token recorder','trigger','by-hand/refused',1003,100011,NULL,100000019,'');
INSERT INTO `audit_log` VALUES (46,1798589782541,'token recorder','token recorder','job_create','billing/revised',1002,100012,1,NULL,'');
INSERT INTO `audit_log` VALUES (47,1798589782541,'token recorder','token recorder','script_edit','billing/revised',1002,100012,1,NULL,'');
INSERT INTO `audit_log` VALUES (48,1798589782560,'token recorder','token recorder','trigger','billing/revised',1002,100012,NULL,100000020,'');
INSERT INTO `audit_log` VALUES (49,1798589782754,'token recorder','token recorder','job_update','billing/revised',1002,100012,2,NULL,'edited');
INSERT INTO `audit_log` VALUES (50,1798589782814,'token recorder','token recorder','job_update','billing/revised',1002,100012,3,NULL,'Reverted to revision 1');
INSERT INTO `audit_log` VALUES (51,1798589782853,'token recorder','token recorder','job_pause','billing/revised',1002,100012,4,NULL,'');
INSERT INTO `audit_log` VALUES (52,1798589782880,'token recorder','token recorder','job_create','billing/deleted',1002,100013,1,NULL,'');
INSERT INTO `audit_log` VALUES (53,1798589782880,'token recorder','token recorder','script_edit','billing/deleted',1002,100013,1,NULL,'');
INSERT INTO `audit_log` VALUES (54,1798589782896,'token recorder','token recorder','trigger','billing/deleted',1002,100013,NULL,100000021,'');
INSERT INTO `audit_log` VALUES (55,1798589783052,'token recorder','token recorder','job_delete','billing/deleted',1002,100013,NULL,NULL,'');
INSERT INTO `audit_log` VALUES (56,1798589783087,'token recorder','token recorder','incident_acknowledge','billing/dated',1002,100006,NULL,NULL,'incident 3');
INSERT INTO `audit_log` VALUES (57,1798589783111,'token recorder','token recorder','incident_close','billing/timed-out',1002,100009,NULL,NULL,'incident 5');
INSERT INTO `audit_log` VALUES (58,1798589783155,'token recorder','token recorder','incident_silence','billing/broadcast',1002,100008,NULL,NULL,'incident 4\nuntil 2027-01-01T00:16:23Z');
INSERT INTO `audit_log` VALUES (59,1798589783178,'token recorder','token recorder','job_create','billing/extract',1002,100014,1,NULL,'');
INSERT INTO `audit_log` VALUES (60,1798589783178,'token recorder','token recorder','script_edit','billing/extract',1002,100014,1,NULL,'');
INSERT INTO `audit_log` VALUES (61,1798589783195,'token recorder','token recorder','job_create','billing/sales',1002,100015,1,NULL,'');
INSERT INTO `audit_log` VALUES (62,1798589783195,'token recorder','token recorder','script_edit','billing/sales',1002,100015,1,NULL,'');
INSERT INTO `audit_log` VALUES (63,1798589783216,'token recorder','token recorder','job_create','billing/refunds',1002,100016,1,NULL,'');
INSERT INTO `audit_log` VALUES (64,1798589783216,'token recorder','token recorder','script_edit','billing/refunds',1002,100016,1,NULL,'');
INSERT INTO `audit_log` VALUES (65,1798589783235,'token recorder','token recorder','job_create','billing/report',1002,100017,1,NULL,'');
INSERT INTO `audit_log` VALUES (66,1798589783235,'token recorder','token recorder','script_edit','billing/report',1002,100017,1,NULL,'');
INSERT INTO `audit_log` VALUES (67,1798589783266,'token recorder','token recorder','trigger','billing/extract',1002,100014,NULL,100000022,'');
INSERT INTO `audit_log` VALUES (68,1798589783573,'token recorder','token recorder','job_update','billing/refunds',1002,100016,2,NULL,'edited');
INSERT INTO `audit_log` VALUES (69,1798589783596,'token recorder','token recorder','trigger','billing/extract',1002,100014,NULL,100000026,'');
INSERT INTO `audit_log` VALUES (70,1798589783884,'token recorder','token recorder','trigger','billing/extract',1002,100014,NULL,100000030,'');
INSERT INTO `audit_log` VALUES (71,1798589784040,'token recorder','token recorder','job_update','billing/refunds',1002,100016,3,NULL,'edited');
INSERT INTO `audit_log` VALUES (72,1798589784076,'token recorder','token recorder','flow_resume','billing/refunds',1002,100016,NULL,100000030,'');
INSERT INTO `audit_log` VALUES (73,1798589784236,'token recorder','token recorder','trigger','billing/sales',1002,100015,NULL,100000036,'');
INSERT INTO `audit_log` VALUES (74,1798589784379,'token recorder','token recorder','job_create','billing/cleared-child',1002,100018,1,NULL,'');
INSERT INTO `audit_log` VALUES (75,1798589784379,'token recorder','token recorder','script_edit','billing/cleared-child',1002,100018,1,NULL,'');
INSERT INTO `audit_log` VALUES (76,1798589784393,'token recorder','token recorder','job_create','billing/cleared-parent',1002,100019,1,NULL,'');
INSERT INTO `audit_log` VALUES (77,1798589784393,'token recorder','token recorder','script_edit','billing/cleared-parent',1002,100019,1,NULL,'');
INSERT INTO `audit_log` VALUES (78,1798589784408,'token recorder','token recorder','trigger','billing/cleared-parent',1002,100019,NULL,100000038,'');
INSERT INTO `audit_log` VALUES (79,1798589784544,'token recorder','token recorder','trigger','billing/cleared-parent',1002,100019,NULL,100000040,'');
INSERT INTO `audit_log` VALUES (80,1798589784698,'token recorder','token recorder','history_clear','billing/cleared-child',1002,100018,NULL,NULL,'runs kept of each job: 0');
INSERT INTO `audit_log` VALUES (81,1798589784828,'token recorder','token recorder','history_clear','billing/cleared-parent',1002,100019,NULL,NULL,'runs kept of each job: 1');
INSERT INTO `audit_log` VALUES (82,1798589784972,'token recorder','token recorder','calendar_create','around-today',NULL,NULL,NULL,NULL,'');
INSERT INTO `audit_log` VALUES (83,1798589784986,'token recorder','token recorder','calendar_create','today-off',NULL,NULL,NULL,NULL,'');
INSERT INTO `audit_log` VALUES (84,1798589784997,'token recorder','token recorder','calendar_create','blackout',NULL,NULL,NULL,NULL,'');
INSERT INTO `audit_log` VALUES (85,1798589785008,'token recorder','token recorder','job_create','billing/daily',1002,100020,1,NULL,'');
INSERT INTO `audit_log` VALUES (86,1798589785008,'token recorder','token recorder','script_edit','billing/daily',1002,100020,1,NULL,'');
INSERT INTO `audit_log` VALUES (87,1798589785031,'token recorder','token recorder','job_create','billing/daily-failing',1002,100021,1,NULL,'');
INSERT INTO `audit_log` VALUES (88,1798589785031,'token recorder','token recorder','script_edit','billing/daily-failing',1002,100021,1,NULL,'');
INSERT INTO `audit_log` VALUES (89,1798589785047,'token recorder','token recorder','job_create','billing/rate',1002,100022,1,NULL,'');
INSERT INTO `audit_log` VALUES (90,1798589785047,'token recorder','token recorder','script_edit','billing/rate',1002,100022,1,NULL,'');
INSERT INTO `audit_log` VALUES (91,1798589785062,'token recorder','token recorder','job_create','billing/rate-hourly',1002,100023,1,NULL,'');
INSERT INTO `audit_log` VALUES (92,1798589785062,'token recorder','token recorder','script_edit','billing/rate-hourly',1002,100023,1,NULL,'');
INSERT INTO `audit_log` VALUES (93,1798589785075,'token recorder','token recorder','job_create','billing/delay',1002,100024,1,NULL,'');
INSERT INTO `audit_log` VALUES (94,1798589785075,'token recorder','token recorder','script_edit','billing/delay',1002,100024,1,NULL,'');
INSERT INTO `audit_log` VALUES (95,1798589785092,'token recorder','token recorder','job_create','billing/once',1002,100025,1,NULL,'');
INSERT INTO `audit_log` VALUES (96,1798589785092,'token recorder','token recorder','script_edit','billing/once',1002,100025,1,NULL,'');
INSERT INTO `audit_log` VALUES (97,1798589785108,'token recorder','token recorder','job_create','billing/once-later',1002,100026,1,NULL,'');
INSERT INTO `audit_log` VALUES (98,1798589785108,'token recorder','token recorder','script_edit','billing/once-later',1002,100026,1,NULL,'');
INSERT INTO `audit_log` VALUES (99,1798589785122,'token recorder','token recorder','job_create','billing/spread-child',1002,100027,1,NULL,'');
INSERT INTO `audit_log` VALUES (100,1798589785122,'token recorder','token recorder','script_edit','billing/spread-child',1002,100027,1,NULL,'');
INSERT INTO `audit_log` VALUES (101,1798589785141,'token recorder','token recorder','job_create','billing/spread-daily',1002,100028,1,NULL,'');
INSERT INTO `audit_log` VALUES (102,1798589785141,'token recorder','token recorder','script_edit','billing/spread-daily',1002,100028,1,NULL,'');
INSERT INTO `audit_log` VALUES (103,1798589785161,'token recorder','token recorder','job_create','billing/spread-frequent',1002,100029,1,NULL,'');
INSERT INTO `audit_log` VALUES (104,1798589785161,'token recorder','token recorder','script_edit','billing/spread-frequent',1002,100029,1,NULL,'');
INSERT INTO `audit_log` VALUES (105,1798589785176,'token recorder','token recorder','job_create','billing/spread-rate',1002,100030,1,NULL,'');
INSERT INTO `audit_log` VALUES (106,1798589785176,'token recorder','token recorder','script_edit','billing/spread-rate',1002,100030,1,NULL,'');
INSERT INTO `audit_log` VALUES (107,1798589785197,'token recorder','token recorder','job_create','billing/spread-pending',1002,100031,1,NULL,'');
INSERT INTO `audit_log` VALUES (108,1798589785197,'token recorder','token recorder','script_edit','billing/spread-pending',1002,100031,1,NULL,'');
INSERT INTO `audit_log` VALUES (109,1798589785217,'token recorder','token recorder','job_create','billing/spread-twice',1002,100032,1,NULL,'');
INSERT INTO `audit_log` VALUES (110,1798589785217,'token recorder','token recorder','script_edit','billing/spread-twice',1002,100032,1,NULL,'');
INSERT INTO `audit_log` VALUES (111,1798589785238,'token recorder','token recorder','job_create','billing/spread-removed',1002,100033,1,NULL,'');
INSERT INTO `audit_log` VALUES (112,1798589785238,'token recorder','token recorder','script_edit','billing/spread-removed',1002,100033,1,NULL,'');
INSERT INTO `audit_log` VALUES (113,1798589785274,'token recorder','token recorder','job_create','billing/moved-previous',1002,100034,1,NULL,'');
INSERT INTO `audit_log` VALUES (114,1798589785274,'token recorder','token recorder','script_edit','billing/moved-previous',1002,100034,1,NULL,'');
INSERT INTO `audit_log` VALUES (115,1798589785291,'token recorder','token recorder','job_create','billing/moved-next',1002,100035,1,NULL,'');
INSERT INTO `audit_log` VALUES (116,1798589785291,'token recorder','token recorder','script_edit','billing/moved-next',1002,100035,1,NULL,'');
INSERT INTO `audit_log` VALUES (117,1798589785311,'token recorder','token recorder','job_create','billing/moved-spread',1002,100036,1,NULL,'');
INSERT INTO `audit_log` VALUES (118,1798589785311,'token recorder','token recorder','script_edit','billing/moved-spread',1002,100036,1,NULL,'');
INSERT INTO `audit_log` VALUES (119,1798589785328,'token recorder','token recorder','job_create','billing/moved-pending',1002,100037,1,NULL,'');
INSERT INTO `audit_log` VALUES (120,1798589785328,'token recorder','token recorder','script_edit','billing/moved-pending',1002,100037,1,NULL,'');
INSERT INTO `audit_log` VALUES (121,1798589785347,'token recorder','token recorder','job_create','billing/day-off',1002,100038,1,NULL,'');
INSERT INTO `audit_log` VALUES (122,1798589785347,'token recorder','token recorder','script_edit','billing/day-off',1002,100038,1,NULL,'');
INSERT INTO `audit_log` VALUES (123,1798589785368,'token recorder','token recorder','job_create','billing/blacked-out',1002,100039,1,NULL,'');
INSERT INTO `audit_log` VALUES (124,1798589785368,'token recorder','token recorder','script_edit','billing/blacked-out',1002,100039,1,NULL,'');
INSERT INTO `audit_log` VALUES (125,1798589785386,'token recorder','token recorder','job_create','billing/cleared-cron',1002,100040,1,NULL,'');
INSERT INTO `audit_log` VALUES (126,1798589785386,'token recorder','token recorder','script_edit','billing/cleared-cron',1002,100040,1,NULL,'');
INSERT INTO `audit_log` VALUES (127,1798589785405,'token recorder','token recorder','job_create','billing/cleared-rate',1002,100041,1,NULL,'');
INSERT INTO `audit_log` VALUES (128,1798589785405,'token recorder','token recorder','script_edit','billing/cleared-rate',1002,100041,1,NULL,'');
INSERT INTO `audit_log` VALUES (129,1798589796257,'token recorder','token recorder','job_update','billing/spread-twice',1002,100032,2,NULL,'edited');
INSERT INTO `audit_log` VALUES (130,1798589796285,'token recorder','token recorder','job_update','billing/spread-removed',1002,100033,2,NULL,'edited');
INSERT INTO `audit_log` VALUES (131,1798589806159,'token recorder','token recorder','history_clear','billing/cleared-cron',1002,100040,NULL,NULL,'runs kept of each job: 1');
INSERT INTO `audit_log` VALUES (132,1798589806289,'token recorder','token recorder','history_clear','billing/cleared-rate',1002,100041,NULL,NULL,'runs kept of each job: 1');
INSERT INTO `audit_log` VALUES (133,1798589806416,'token recorder','token recorder','job_create','billing/missed-skip',1002,100042,1,NULL,'');
INSERT INTO `audit_log` VALUES (134,1798589806416,'token recorder','token recorder','script_edit','billing/missed-skip',1002,100042,1,NULL,'');
INSERT INTO `audit_log` VALUES (135,1798589806433,'token recorder','token recorder','job_create','billing/missed-fire_once',1002,100043,1,NULL,'');
INSERT INTO `audit_log` VALUES (136,1798589806433,'token recorder','token recorder','script_edit','billing/missed-fire_once',1002,100043,1,NULL,'');
INSERT INTO `audit_log` VALUES (137,1798589806449,'token recorder','token recorder','job_create','billing/missed-fire_all',1002,100044,1,NULL,'');
INSERT INTO `audit_log` VALUES (138,1798589806449,'token recorder','token recorder','script_edit','billing/missed-fire_all',1002,100044,1,NULL,'');
INSERT INTO `audit_log` VALUES (139,1798589818690,'token recorder','token recorder','backfill_start','billing/spread-daily',1002,100028,NULL,NULL,'backfill 1: 3 due times from 2026-12-25T16:00:00Z to 2026-12-28T15:59:59Z');
INSERT INTO `audit_log` VALUES (140,1798589819210,'token recorder','token recorder','job_create','billing/cleared-backfill',1002,100045,1,NULL,'');
INSERT INTO `audit_log` VALUES (141,1798589819210,'token recorder','token recorder','script_edit','billing/cleared-backfill',1002,100045,1,NULL,'');
INSERT INTO `audit_log` VALUES (142,1798589819241,'token recorder','token recorder','backfill_start','billing/cleared-backfill',1002,100045,NULL,NULL,'backfill 2: 3 due times from 2026-12-25T16:00:00Z to 2026-12-28T15:59:59Z');
INSERT INTO `audit_log` VALUES (143,1798589819525,'token recorder','token recorder','history_clear','billing/cleared-backfill',1002,100045,NULL,NULL,'runs kept of each job: 0');
INSERT INTO `audit_log` VALUES (144,1798589819657,'token recorder','token recorder','job_create','billing/backfill-cancelled',1002,100046,1,NULL,'');
INSERT INTO `audit_log` VALUES (145,1798589819657,'token recorder','token recorder','script_edit','billing/backfill-cancelled',1002,100046,1,NULL,'');
INSERT INTO `audit_log` VALUES (146,1798589819697,'token recorder','token recorder','backfill_start','billing/backfill-cancelled',1002,100046,NULL,NULL,'backfill 3: 3 due times from 2026-12-25T16:00:00Z to 2026-12-28T15:59:59Z');
INSERT INTO `audit_log` VALUES (147,1798589819853,'token recorder','token recorder','backfill_cancel','billing/backfill-cancelled',1002,100046,NULL,NULL,'backfill 3');
INSERT INTO `audit_log` VALUES (148,1798589819867,'token recorder','token recorder','kill','billing/backfill-cancelled',1002,100046,NULL,NULL,'all its live runs: 1');
INSERT INTO `audit_log` VALUES (149,1798589820018,'token recorder','token recorder','job_create','billing/backfill-live',1002,100047,1,NULL,'');
INSERT INTO `audit_log` VALUES (150,1798589820018,'token recorder','token recorder','script_edit','billing/backfill-live',1002,100047,1,NULL,'');
INSERT INTO `audit_log` VALUES (151,1798589820046,'token recorder','token recorder','backfill_start','billing/backfill-live',1002,100047,NULL,NULL,'backfill 4: 3 due times from 2026-12-25T16:00:00Z to 2026-12-28T15:59:59Z');
INSERT INTO `audit_log` VALUES (152,1798589820186,'token recorder','token recorder','job_create','billing/live-child',1002,100048,1,NULL,'');
INSERT INTO `audit_log` VALUES (153,1798589820186,'token recorder','token recorder','script_edit','billing/live-child',1002,100048,1,NULL,'');
INSERT INTO `audit_log` VALUES (154,1798589820213,'token recorder','token recorder','job_create','billing/live',1002,100049,1,NULL,'');
INSERT INTO `audit_log` VALUES (155,1798589820213,'token recorder','token recorder','script_edit','billing/live',1002,100049,1,NULL,'');
INSERT INTO `audit_log` VALUES (156,1798589820239,'token recorder','token recorder','job_create','billing/live-delay',1002,100050,1,NULL,'');
INSERT INTO `audit_log` VALUES (157,1798589820239,'token recorder','token recorder','script_edit','billing/live-delay',1002,100050,1,NULL,'');
INSERT INTO `audit_log` VALUES (158,1798589820258,'token recorder','token recorder','job_create','billing/live-held',1002,100051,1,NULL,'');
INSERT INTO `audit_log` VALUES (159,1798589820258,'token recorder','token recorder','script_edit','billing/live-held',1002,100051,1,NULL,'');
INSERT INTO `audit_log` VALUES (160,1798589820277,'token recorder','token recorder','trigger','billing/live-held',1002,100051,NULL,100000093,'');
INSERT INTO `audit_log` VALUES (161,1798589820628,'token recorder','token recorder','trigger','billing/live-held',1002,100051,NULL,100000094,'');
INSERT INTO `audit_log` VALUES (162,1798589820670,'token recorder','token recorder','job_create','billing/live-retry',1002,100052,1,NULL,'');
INSERT INTO `audit_log` VALUES (163,1798589820670,'token recorder','token recorder','script_edit','billing/live-retry',1002,100052,1,NULL,'');
INSERT INTO `audit_log` VALUES (164,1798589820687,'token recorder','token recorder','trigger','billing/live-retry',1002,100052,NULL,100000095,'');
INSERT INTO `audit_log` VALUES (165,1798589824079,'token recorder','token recorder','trigger','billing/live',1002,100049,NULL,100000099,'');
INSERT INTO `audit_log` VALUES (166,1798589824306,'token recorder','token recorder','job_create','billing/step-child',1002,100053,1,NULL,'');
INSERT INTO `audit_log` VALUES (167,1798589824306,'token recorder','token recorder','script_edit','billing/step-child',1002,100053,1,NULL,'');
INSERT INTO `audit_log` VALUES (168,1798589824356,'token recorder','token recorder','job_create','billing/step-pending',1002,100054,1,NULL,'');
INSERT INTO `audit_log` VALUES (169,1798589824356,'token recorder','token recorder','script_edit','billing/step-pending',1002,100054,1,NULL,'');
INSERT INTO `audit_log` VALUES (170,1798589824399,'token recorder','token recorder','trigger','billing/step-pending',1002,100054,NULL,100000100,'');
INSERT INTO `audit_log` VALUES (171,1798589824561,'token recorder','token recorder','job_create','billing/signal-pending',1002,100055,1,NULL,'');
INSERT INTO `audit_log` VALUES (172,1798589824561,'token recorder','token recorder','script_edit','billing/signal-pending',1002,100055,1,NULL,'');
INSERT INTO `audit_log` VALUES (173,1798589824596,'token recorder','token recorder','trigger','billing/signal-pending',1002,100055,NULL,100000101,'');
INSERT INTO `audit_log` VALUES (174,1798589824750,'token recorder','token recorder','job_create','billing/clearing-pending',1002,100056,1,NULL,'');
INSERT INTO `audit_log` VALUES (175,1798589824750,'token recorder','token recorder','script_edit','billing/clearing-pending',1002,100056,1,NULL,'');
INSERT INTO `audit_log` VALUES (176,1798589824774,'token recorder','token recorder','trigger','billing/clearing-pending',1002,100056,NULL,100000102,'');
INSERT INTO `audit_log` VALUES (177,1798589824904,'token recorder','token recorder','history_clear','billing/clearing-pending',1002,100056,NULL,NULL,'runs kept of each job: 0');
CREATE TABLE `backfill_times` (
  `backfill_id` bigint(20) NOT NULL,
  `due_at` bigint(20) NOT NULL,
  `run_id` bigint(20) DEFAULT NULL,
  PRIMARY KEY (`backfill_id`,`due_at`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO `backfill_times` VALUES (1,1798244198000,100000081);
INSERT INTO `backfill_times` VALUES (1,1798330598000,100000083);
INSERT INTO `backfill_times` VALUES (1,1798416998000,100000085);
INSERT INTO `backfill_times` VALUES (2,1798265819000,100000087);
INSERT INTO `backfill_times` VALUES (2,1798352219000,100000088);
INSERT INTO `backfill_times` VALUES (2,1798438619000,100000089);
INSERT INTO `backfill_times` VALUES (3,1798265819000,100000090);
INSERT INTO `backfill_times` VALUES (3,1798352219000,NULL);
INSERT INTO `backfill_times` VALUES (3,1798438619000,NULL);
INSERT INTO `backfill_times` VALUES (4,1798265819000,100000091);
INSERT INTO `backfill_times` VALUES (4,1798352219000,100000092);
INSERT INTO `backfill_times` VALUES (4,1798438619000,NULL);
CREATE TABLE `backfills` (
  `id` bigint(20) NOT NULL,
  `job_id` bigint(20) NOT NULL,
  `finished_at` bigint(20) NOT NULL,
  `details` mediumtext NOT NULL,
  PRIMARY KEY (`id`),
  KEY `backfills_by_job` (`job_id`,`id`),
  KEY `backfills_by_end` (`finished_at`,`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO `backfills` VALUES (1,100028,1798589819092,'{\"id\":1,\"job_id\":100028,\"group_id\":1002,\"from\":1798214400000,\"to\":1798473599000,\"concurrency\":1,\"with_followers\":true,\"repeat_succeeded\":false,\"total\":3,\"started_by\":\"token recorder\",\"created_at\":1798589818690,\"cancelled\":null,\"finished_at\":1798589819092,\"started\":3,\"reached\":1798416998000,\"under_way\":[]}');
INSERT INTO `backfills` VALUES (2,100045,1798589819435,'{\"id\":2,\"job_id\":100045,\"group_id\":1002,\"from\":1798214400000,\"to\":1798473599000,\"concurrency\":1,\"with_followers\":true,\"repeat_succeeded\":false,\"total\":3,\"started_by\":\"token recorder\",\"created_at\":1798589819241,\"cancelled\":null,\"finished_at\":1798589819435,\"started\":3,\"reached\":1798438619000,\"under_way\":[]}');
INSERT INTO `backfills` VALUES (3,100046,1798589819952,'{\"id\":3,\"job_id\":100046,\"group_id\":1002,\"from\":1798214400000,\"to\":1798473599000,\"concurrency\":1,\"with_followers\":true,\"repeat_succeeded\":false,\"total\":3,\"started_by\":\"token recorder\",\"created_at\":1798589819697,\"cancelled\":\"cancelled by token recorder\",\"finished_at\":1798589819952,\"started\":1,\"reached\":1798265819000,\"under_way\":[]}');
INSERT INTO `backfills` VALUES (4,100047,0,'{\"id\":4,\"job_id\":100047,\"group_id\":1002,\"from\":1798214400000,\"to\":1798473599000,\"concurrency\":1,\"with_followers\":true,\"repeat_succeeded\":false,\"total\":3,\"started_by\":\"token recorder\",\"created_at\":1798589820046,\"cancelled\":null,\"finished_at\":null,\"started\":2,\"reached\":1798352219000,\"under_way\":[100000092]}');
CREATE TABLE `calendars` (
  `name_key` varchar(600) NOT NULL,
  `spec` mediumtext NOT NULL,
  PRIMARY KEY (`name_key`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO `calendars` VALUES ('around-today','{\"name\":\"around-today\",\"description\":\"\",\"zone\":\"Asia/Shanghai\",\"working_week\":[\"mon\",\"tue\",\"wed\",\"thu\",\"fri\",\"sat\",\"sun\"],\"holidays\":[\"2026-12-29 Eve\",\"2026-12-31 元旦\"],\"working_days\":[\"2026-12-30\"],\"blackouts\":[]}');
INSERT INTO `calendars` VALUES ('blackout','{\"name\":\"blackout\",\"description\":\"\",\"zone\":\"Asia/Shanghai\",\"working_week\":[\"mon\",\"tue\",\"wed\",\"thu\",\"fri\",\"sat\",\"sun\"],\"holidays\":[],\"working_days\":[],\"blackouts\":[\"2026-12-30 08:16..2026-12-31 08:16 Migration\"]}');
INSERT INTO `calendars` VALUES ('today-off','{\"name\":\"today-off\",\"description\":\"\",\"zone\":\"Asia/Shanghai\",\"working_week\":[\"mon\",\"tue\",\"wed\",\"thu\",\"fri\",\"sat\",\"sun\"],\"holidays\":[\"2026-12-30\"],\"working_days\":[\"2026-12-31\"],\"blackouts\":[]}');
CREATE TABLE `channels` (
  `id` bigint(20) NOT NULL,
  `spec` mediumtext NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO `channels` VALUES (1,'{\"name\":\"on-call\",\"type\":\"webhook\",\"url\":\"http://127.0.0.1:41079/up\",\"secret\":\"whsec_pJHPgYVSCFRQHucHVCkL2LR3o0ioNZrv\",\"emails\":[],\"language\":null,\"all_groups\":false}');
INSERT INTO `channels` VALUES (2,'{\"name\":\"broken\",\"type\":\"webhook\",\"url\":\"http://127.0.0.1:41079/down\",\"secret\":\"whsec_OwiNVlsX6UDYrteU6C+a89Doy1SWW7Q2\",\"emails\":[],\"language\":null,\"all_groups\":false}');
CREATE TABLE `cleared_due_times` (
  `due_at` bigint(20) NOT NULL,
  `job_id` bigint(20) NOT NULL,
  PRIMARY KEY (`due_at`,`job_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO `cleared_due_times` VALUES (1798589796000,100040);
INSERT INTO `cleared_due_times` VALUES (1798589796000,100041);
INSERT INTO `cleared_due_times` VALUES (1798589797000,100040);
INSERT INTO `cleared_due_times` VALUES (1798589798000,100041);
CREATE TABLE `clearings` (
  `id` bigint(20) NOT NULL AUTO_INCREMENT,
  `request` mediumtext NOT NULL,
  `progress` mediumtext NOT NULL,
  `finished_at` bigint(20) DEFAULT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB AUTO_INCREMENT=7 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO `clearings` VALUES (1,'{\"subject\":\"billing/cleared-child\",\"job_id\":100018,\"group_id\":1002,\"groups\":null,\"rule\":{\"keep_newest\":0},\"asked_by\":\"token recorder\",\"asked_at\":1798589784698,\"jobs\":1}','{\"jobs_done\":1,\"deleted\":2,\"job_id\":100019,\"last_kept\":null,\"kept\":0}',1798589784735);
INSERT INTO `clearings` VALUES (2,'{\"subject\":\"billing/cleared-parent\",\"job_id\":100019,\"group_id\":1002,\"groups\":null,\"rule\":{\"keep_newest\":1},\"asked_by\":\"token recorder\",\"asked_at\":1798589784828,\"jobs\":1}','{\"jobs_done\":1,\"deleted\":1,\"job_id\":100020,\"last_kept\":null,\"kept\":0}',1798589784867);
INSERT INTO `clearings` VALUES (3,'{\"subject\":\"billing/cleared-cron\",\"job_id\":100040,\"group_id\":1002,\"groups\":null,\"rule\":{\"keep_newest\":1},\"asked_by\":\"token recorder\",\"asked_at\":1798589806159,\"jobs\":1}','{\"jobs_done\":1,\"deleted\":2,\"job_id\":100041,\"last_kept\":null,\"kept\":0}',1798589806198);
INSERT INTO `clearings` VALUES (4,'{\"subject\":\"billing/cleared-rate\",\"job_id\":100041,\"group_id\":1002,\"groups\":null,\"rule\":{\"keep_newest\":1},\"asked_by\":\"token recorder\",\"asked_at\":1798589806289,\"jobs\":1}','{\"jobs_done\":1,\"deleted\":2,\"job_id\":100042,\"last_kept\":null,\"kept\":0}',1798589806312);
INSERT INTO `clearings` VALUES (5,'{\"subject\":\"billing/cleared-backfill\",\"job_id\":100045,\"group_id\":1002,\"groups\":null,\"rule\":{\"keep_newest\":0},\"asked_by\":\"token recorder\",\"asked_at\":1798589819525,\"jobs\":1}','{\"jobs_done\":1,\"deleted\":3,\"job_id\":100046,\"last_kept\":null,\"kept\":0}',1798589819552);
INSERT INTO `clearings` VALUES (6,'{\"subject\":\"billing/clearing-pending\",\"job_id\":100056,\"group_id\":1002,\"groups\":null,\"rule\":{\"keep_newest\":0},\"asked_by\":\"token recorder\",\"asked_at\":1798589824904,\"jobs\":1}','{\"jobs_done\":0,\"deleted\":0,\"job_id\":0,\"last_kept\":null,\"kept\":0}',NULL);
CREATE TABLE `counters` (
  `name` varchar(400) NOT NULL,
  `value` bigint(20) NOT NULL,
  PRIMARY KEY (`name`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO `counters` VALUES ('backfill_id',4);
INSERT INTO `counters` VALUES ('calendars',3);
INSERT INTO `counters` VALUES ('channel_id',2);
INSERT INTO `counters` VALUES ('directory',15);
INSERT INTO `counters` VALUES ('flow_edits',41);
INSERT INTO `counters` VALUES ('group_id',1004);
INSERT INTO `counters` VALUES ('incident_edits',14);
INSERT INTO `counters` VALUES ('incident_id',11);
INSERT INTO `counters` VALUES ('job_edits',66);
INSERT INTO `counters` VALUES ('job_id',100056);
INSERT INTO `counters` VALUES ('links',8);
INSERT INTO `counters` VALUES ('run_id',100000102);
INSERT INTO `counters` VALUES ('user_id',3);
CREATE TABLE `deadlines` (
  `id` bigint(20) NOT NULL AUTO_INCREMENT,
  `job_id` bigint(20) NOT NULL,
  `run_id` bigint(20) NOT NULL,
  `kind` varchar(20) NOT NULL,
  `since` bigint(20) NOT NULL,
  `check_at` bigint(20) NOT NULL,
  PRIMARY KEY (`id`),
  KEY `deadlines_by_job` (`job_id`),
  KEY `deadlines_due` (`check_at`)
) ENGINE=InnoDB AUTO_INCREMENT=5 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO `deadlines` VALUES (2,100048,100000098,'overdue',1798589824000,1798597024000);
INSERT INTO `deadlines` VALUES (3,100048,100000099,'overdue',1798589824079,1798597024079);
INSERT INTO `deadlines` VALUES (4,100049,100000098,'slow',1798589824327,1798597024327);
CREATE TABLE `deliveries` (
  `id` bigint(20) NOT NULL AUTO_INCREMENT,
  `channel_id` bigint(20) NOT NULL,
  `address` varchar(254) NOT NULL,
  `incident_id` bigint(20) NOT NULL,
  `created_at` bigint(20) NOT NULL,
  `notice` mediumtext NOT NULL,
  `state` varchar(20) NOT NULL,
  `tries` bigint(20) NOT NULL,
  `tried_at` bigint(20) DEFAULT NULL,
  `problem` mediumtext DEFAULT NULL,
  PRIMARY KEY (`id`),
  KEY `deliveries_by_state` (`state`,`channel_id`,`address`,`id`),
  KEY `deliveries_by_channel` (`channel_id`,`id`),
  KEY `deliveries_by_incident` (`incident_id`,`id`)
) ENGINE=InnoDB AUTO_INCREMENT=13 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO `deliveries` VALUES (1,1,'',3,1798589778585,'{\"event\":\"opened\",\"incident\":{\"id\":3,\"kind\":\"failed\",\"state\":\"open\",\"group\":\"billing\",\"job_id\":100006,\"job\":\"billing/dated\",\"owner\":\"\",\"reason\":\"exit code 3: cannot close day 2026-01-27\",\"run_id\":100000009,\"run_state\":\"failed\",\"due_at\":\"2026-12-30T00:16:18.119Z\",\"attempts\":1,\"attempt_id\":100000009,\"executor\":\"http://127.0.0.1:43289/\",\"failures\":1,\"flapping\":false,\"affected_jobs\":0,\"unrecovered_jobs\":0,\"opened_at\":\"2026-12-30T00:16:18.14Z\",\"latest_at\":\"2026-12-30T00:16:18.14Z\",\"acknowledged_by\":null,\"acknowledged_at\":null,\"silenced_by\":null,\"silenced_until\":null,\"ending\":null,\"ended_at\":null,\"closed_at\":null},\"jobs\":[],\"log_lines\":20}','sent',1,1798589778613,NULL);
INSERT INTO `deliveries` VALUES (2,0,'a@example.com',3,1798589778585,'{\"event\":\"opened\",\"incident\":{\"id\":3,\"kind\":\"failed\",\"state\":\"open\",\"group\":\"billing\",\"job_id\":100006,\"job\":\"billing/dated\",\"owner\":\"\",\"reason\":\"exit code 3: cannot close day 2026-01-27\",\"run_id\":100000009,\"run_state\":\"failed\",\"due_at\":\"2026-12-30T00:16:18.119Z\",\"attempts\":1,\"attempt_id\":100000009,\"executor\":\"http://127.0.0.1:43289/\",\"failures\":1,\"flapping\":false,\"affected_jobs\":0,\"unrecovered_jobs\":0,\"opened_at\":\"2026-12-30T00:16:18.14Z\",\"latest_at\":\"2026-12-30T00:16:18.14Z\",\"acknowledged_by\":null,\"acknowledged_at\":null,\"silenced_by\":null,\"silenced_until\":null,\"ending\":null,\"ended_at\":null,\"closed_at\":null},\"jobs\":[],\"log_lines\":20}','waiting',4,1798589818362,'no mail server is configured; set BELFRY_SMTP_URL and BELFRY_MAIL_FROM');
INSERT INTO `deliveries` VALUES (3,1,'',4,1798589781119,'{\"event\":\"opened\",\"incident\":{\"id\":4,\"kind\":\"failed\",\"state\":\"open\",\"group\":\"billing\",\"job_id\":100008,\"job\":\"billing/broadcast\",\"owner\":\"\",\"reason\":\"1 of 2 shards did not succeed; shard 1: exit code 1\",\"run_id\":100000013,\"run_state\":\"failed\",\"due_at\":\"2026-12-30T00:16:19.599Z\",\"attempts\":2,\"attempt_id\":100000015,\"executor\":\"http://127.0.0.1:43289/\",\"failures\":1,\"flapping\":false,\"affected_jobs\":0,\"unrecovered_jobs\":0,\"opened_at\":\"2026-12-30T00:16:20.735Z\",\"latest_at\":\"2026-12-30T00:16:20.735Z\",\"acknowledged_by\":null,\"acknowledged_at\":null,\"silenced_by\":null,\"silenced_until\":null,\"ending\":null,\"ended_at\":null,\"closed_at\":null},\"jobs\":[],\"log_lines\":20}','sent',1,1798589781135,NULL);
INSERT INTO `deliveries` VALUES (4,1,'',5,1798589782136,'{\"event\":\"opened\",\"incident\":{\"id\":5,\"kind\":\"failed\",\"state\":\"open\",\"group\":\"billing\",\"job_id\":100009,\"job\":\"billing/timed-out\",\"owner\":\"\",\"reason\":\"it outlasted its timeout of 1 s\",\"run_id\":100000016,\"run_state\":\"timed_out\",\"due_at\":\"2026-12-30T00:16:20.811Z\",\"attempts\":1,\"attempt_id\":100000016,\"executor\":\"http://127.0.0.1:43289/\",\"failures\":1,\"flapping\":false,\"affected_jobs\":0,\"unrecovered_jobs\":0,\"opened_at\":\"2026-12-30T00:16:21.864Z\",\"latest_at\":\"2026-12-30T00:16:21.864Z\",\"acknowledged_by\":null,\"acknowledged_at\":null,\"silenced_by\":null,\"silenced_until\":null,\"ending\":null,\"ended_at\":null,\"closed_at\":null},\"jobs\":[],\"log_lines\":20}','sent',1,1798589782159,NULL);
INSERT INTO `deliveries` VALUES (5,2,'',6,1798589782660,'{\"event\":\"opened\",\"incident\":{\"id\":6,\"kind\":\"failed\",\"state\":\"open\",\"group\":\"by-hand\",\"job_id\":100011,\"job\":\"by-hand/refused\",\"owner\":\"\",\"reason\":\"http://127.0.0.1:41271/ refused it: this executor has no handler named \\\"unknown\\\"; it has none\",\"run_id\":100000019,\"run_state\":\"failed\",\"due_at\":\"2026-12-30T00:16:22.394Z\",\"attempts\":1,\"attempt_id\":100000019,\"executor\":\"http://127.0.0.1:41271/\",\"failures\":1,\"flapping\":false,\"affected_jobs\":0,\"unrecovered_jobs\":0,\"opened_at\":\"2026-12-30T00:16:22.42Z\",\"latest_at\":\"2026-12-30T00:16:22.42Z\",\"acknowledged_by\":null,\"acknowledged_at\":null,\"silenced_by\":null,\"silenced_until\":null,\"ending\":null,\"ended_at\":null,\"closed_at\":null},\"jobs\":[],\"log_lines\":20}','waiting',4,1798589818398,'the receiver answered HTTP 500 ({})');
INSERT INTO `deliveries` VALUES (6,1,'',5,1798589783111,'{\"event\":\"closed\",\"incident\":{\"id\":5,\"kind\":\"failed\",\"state\":\"closed\",\"group\":\"billing\",\"job_id\":100009,\"job\":\"billing/timed-out\",\"owner\":\"\",\"reason\":\"it outlasted its timeout of 1 s\",\"run_id\":100000016,\"run_state\":\"timed_out\",\"due_at\":\"2026-12-30T00:16:20.811Z\",\"attempts\":1,\"attempt_id\":100000016,\"executor\":\"http://127.0.0.1:43289/\",\"failures\":1,\"flapping\":false,\"affected_jobs\":0,\"unrecovered_jobs\":0,\"opened_at\":\"2026-12-30T00:16:21.864Z\",\"latest_at\":\"2026-12-30T00:16:21.864Z\",\"acknowledged_by\":null,\"acknowledged_at\":null,\"silenced_by\":null,\"silenced_until\":null,\"ending\":{\"type\":\"by_hand\",\"by\":\"token recorder\"},\"ended_at\":\"2026-12-30T00:16:23.111Z\",\"closed_at\":\"2026-12-30T00:16:23.111Z\"},\"jobs\":[],\"log_lines\":20}','sent',1,1798589783664,NULL);
INSERT INTO `deliveries` VALUES (7,1,'',7,1798589784209,'{\"event\":\"opened\",\"incident\":{\"id\":7,\"kind\":\"failed\",\"state\":\"open\",\"group\":\"billing\",\"job_id\":100016,\"job\":\"billing/refunds\",\"owner\":\"\",\"reason\":\"exit code 1\",\"run_id\":100000028,\"run_state\":\"failed\",\"due_at\":\"2026-12-30T00:16:23.596Z\",\"attempts\":1,\"attempt_id\":100000028,\"executor\":\"http://127.0.0.1:42373/\",\"failures\":1,\"flapping\":false,\"affected_jobs\":0,\"unrecovered_jobs\":0,\"opened_at\":\"2026-12-30T00:16:23.735Z\",\"latest_at\":\"2026-12-30T00:16:23.735Z\",\"acknowledged_by\":null,\"acknowledged_at\":null,\"silenced_by\":null,\"silenced_until\":null,\"ending\":null,\"ended_at\":null,\"closed_at\":null},\"jobs\":[],\"log_lines\":20}','sent',1,1798589784732,NULL);
INSERT INTO `deliveries` VALUES (8,1,'',7,1798589784209,'{\"event\":\"recovered\",\"incident\":{\"id\":7,\"kind\":\"failed\",\"state\":\"closed\",\"group\":\"billing\",\"job_id\":100016,\"job\":\"billing/refunds\",\"owner\":\"\",\"reason\":\"exit code 1\",\"run_id\":100000032,\"run_state\":\"failed\",\"due_at\":\"2026-12-30T00:16:23.884Z\",\"attempts\":1,\"attempt_id\":100000032,\"executor\":\"http://127.0.0.1:43289/\",\"failures\":2,\"flapping\":false,\"affected_jobs\":0,\"unrecovered_jobs\":0,\"opened_at\":\"2026-12-30T00:16:23.735Z\",\"latest_at\":\"2026-12-30T00:16:23.952Z\",\"acknowledged_by\":null,\"acknowledged_at\":null,\"silenced_by\":null,\"silenced_until\":null,\"ending\":{\"type\":\"succeeded\",\"run_id\":100000034},\"ended_at\":\"2026-12-30T00:16:24.209Z\",\"closed_at\":\"2026-12-30T00:16:24.209Z\"},\"jobs\":[],\"log_lines\":20}','sent',1,1798589785760,NULL);
INSERT INTO `deliveries` VALUES (9,1,'',8,1798589784725,'{\"event\":\"opened\",\"incident\":{\"id\":8,\"kind\":\"failed\",\"state\":\"open\",\"group\":\"billing\",\"job_id\":100018,\"job\":\"billing/cleared-child\",\"owner\":\"\",\"reason\":\"exit code 3: cannot close\",\"run_id\":100000039,\"run_state\":\"failed\",\"due_at\":\"2026-12-30T00:16:24.408Z\",\"attempts\":1,\"attempt_id\":100000039,\"executor\":\"http://127.0.0.1:43289/\",\"failures\":1,\"flapping\":false,\"affected_jobs\":0,\"unrecovered_jobs\":0,\"opened_at\":\"2026-12-30T00:16:24.473Z\",\"latest_at\":\"2026-12-30T00:16:24.473Z\",\"acknowledged_by\":null,\"acknowledged_at\":null,\"silenced_by\":null,\"silenced_until\":null,\"ending\":null,\"ended_at\":null,\"closed_at\":null},\"jobs\":[],\"log_lines\":20}','sent',1,1798589786785,NULL);
INSERT INTO `deliveries` VALUES (10,1,'',9,1798589796308,'{\"event\":\"opened\",\"incident\":{\"id\":9,\"kind\":\"failed\",\"state\":\"open\",\"group\":\"billing\",\"job_id\":100021,\"job\":\"billing/daily-failing\",\"owner\":\"\",\"reason\":\"exit code 3: cannot close 2026-12-30\",\"run_id\":100000043,\"run_state\":\"failed\",\"due_at\":\"2026-12-30T00:16:36Z\",\"attempts\":1,\"attempt_id\":100000043,\"executor\":\"http://127.0.0.1:42373/\",\"failures\":1,\"flapping\":false,\"affected_jobs\":0,\"unrecovered_jobs\":0,\"opened_at\":\"2026-12-30T00:16:36.184Z\",\"latest_at\":\"2026-12-30T00:16:36.184Z\",\"acknowledged_by\":null,\"acknowledged_at\":null,\"silenced_by\":null,\"silenced_until\":null,\"ending\":null,\"ended_at\":null,\"closed_at\":null},\"jobs\":[],\"log_lines\":20}','sent',1,1798589796322,NULL);
INSERT INTO `deliveries` VALUES (11,1,'',10,1798589818744,'{\"event\":\"opened\",\"incident\":{\"id\":10,\"kind\":\"missed\",\"state\":\"open\",\"group\":\"billing\",\"job_id\":100042,\"job\":\"billing/missed-skip\",\"owner\":\"\",\"reason\":\"3 due times from 2026-12-30T00:16:50Z to 2026-12-30T00:16:52Z were missed while no admin could fire the job; the misfire policy is skip\",\"run_id\":100000075,\"run_state\":\"skipped\",\"due_at\":\"2026-12-30T00:16:50Z\",\"attempts\":0,\"attempt_id\":null,\"executor\":null,\"failures\":0,\"flapping\":false,\"affected_jobs\":0,\"unrecovered_jobs\":0,\"opened_at\":\"2026-12-30T00:16:58.295Z\",\"latest_at\":\"2026-12-30T00:16:58.295Z\",\"acknowledged_by\":null,\"acknowledged_at\":null,\"silenced_by\":null,\"silenced_until\":null,\"ending\":null,\"ended_at\":null,\"closed_at\":null},\"jobs\":[],\"log_lines\":20}','sent',1,1798589818788,NULL);
INSERT INTO `deliveries` VALUES (12,1,'',11,1798589818744,'{\"event\":\"opened\",\"incident\":{\"id\":11,\"kind\":\"missed\",\"state\":\"open\",\"group\":\"billing\",\"job_id\":100043,\"job\":\"billing/missed-fire_once\",\"owner\":\"\",\"reason\":\"2 due times from 2026-12-30T00:16:50Z to 2026-12-30T00:16:51Z were missed while no admin could fire the job; fire_once runs only the latest\",\"run_id\":100000076,\"run_state\":\"skipped\",\"due_at\":\"2026-12-30T00:16:50Z\",\"attempts\":0,\"attempt_id\":null,\"executor\":null,\"failures\":0,\"flapping\":false,\"affected_jobs\":0,\"unrecovered_jobs\":0,\"opened_at\":\"2026-12-30T00:16:58.295Z\",\"latest_at\":\"2026-12-30T00:16:58.295Z\",\"acknowledged_by\":null,\"acknowledged_at\":null,\"silenced_by\":null,\"silenced_until\":null,\"ending\":null,\"ended_at\":null,\"closed_at\":null},\"jobs\":[],\"log_lines\":20}','sent',1,1798589819834,NULL);
CREATE TABLE `executor_groups` (
  `id` bigint(20) NOT NULL,
  `app` varchar(64) NOT NULL,
  `app_key` varchar(128) NOT NULL,
  `title` varchar(200) NOT NULL,
  `sort_order` bigint(20) NOT NULL,
  `token` varchar(255) NOT NULL,
  `token_number` bigint(20) NOT NULL DEFAULT 0,
  `former_token` mediumtext DEFAULT NULL,
  `hand_entered` bigint(20) NOT NULL,
  `resting` mediumtext DEFAULT NULL,
  `channel_ids` mediumtext DEFAULT NULL,
  PRIMARY KEY (`id`),
  UNIQUE KEY `app_key` (`app_key`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO `executor_groups` VALUES (1,'shop','shop','商店',0,'FAc8AHwILsS25l1uNzcTxLOKTzMzVnpalcov7wf6',0,NULL,0,'[]','[]');
INSERT INTO `executor_groups` VALUES (1002,'billing','billing','账单',0,'token-of-billing',0,NULL,0,'[]','[1]');
INSERT INTO `executor_groups` VALUES (1003,'by-hand','by-hand','by-hand',0,'later-token',1,'{\"token\":\"former-token\",\"until\":1798676175246}',1,'[\"http://127.0.0.1:41079/\"]','[2]');
INSERT INTO `executor_groups` VALUES (1004,'gone','gone','gone',0,'token-of-gone',0,NULL,0,'[]','[]');
CREATE TABLE `executors` (
  `group_id` bigint(20) NOT NULL,
  `address` varchar(255) NOT NULL,
  `list_order` bigint(20) NOT NULL,
  `announcement` mediumtext DEFAULT NULL,
  `shared_token` bigint(20) NOT NULL,
  `token_number` bigint(20) NOT NULL DEFAULT 0,
  `last_seen_at` bigint(20) DEFAULT NULL,
  PRIMARY KEY (`group_id`,`address`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO `executors` VALUES (1002,'http://127.0.0.1:42373/',0,'{\"protocol\":1,\"version\":\"0.1.0\",\"incarnation\":\"44e6cbcaec55a5aa08e2e1901ece6324\",\"journal\":\"8b9d779521d294ff2066609aa8c9d041\",\"handlers\":[],\"scripts\":true}',0,0,1798589828384);
INSERT INTO `executors` VALUES (1002,'http://127.0.0.1:43289/',0,'{\"protocol\":1,\"version\":\"0.1.0\",\"incarnation\":\"2e53c7291e4f30f3764f63b0137079f9\",\"journal\":\"6ce89476cbae8c8c71d647bbb5e16663\",\"handlers\":[],\"scripts\":true}',0,0,1798589828392);
INSERT INTO `executors` VALUES (1003,'http://127.0.0.1:41079/',1,NULL,0,1,NULL);
INSERT INTO `executors` VALUES (1003,'http://127.0.0.1:41271/',0,'{\"protocol\":1,\"version\":\"0.1.0\",\"incarnation\":\"fd622fa764b9010b44c0468d7a18ee9f\",\"journal\":\"18c32f00d30ed8e2962ee79a9de7bcb7\",\"handlers\":[],\"scripts\":true}',0,1,1798589833496);
CREATE TABLE `failing_jobs` (
  `job_id` bigint(20) NOT NULL,
  `run_id` bigint(20) NOT NULL,
  `since` bigint(20) NOT NULL,
  `failures` bigint(20) NOT NULL,
  PRIMARY KEY (`job_id`),
  KEY `failing_jobs_by_run` (`run_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO `failing_jobs` VALUES (100003,100000004,1798589775766,1);
INSERT INTO `failing_jobs` VALUES (100004,100000005,1798589776338,1);
INSERT INTO `failing_jobs` VALUES (100006,100000010,1798589778132,2);
INSERT INTO `failing_jobs` VALUES (100008,100000013,1798589780726,1);
INSERT INTO `failing_jobs` VALUES (100009,100000016,1798589781857,1);
INSERT INTO `failing_jobs` VALUES (100011,100000019,1798589782420,1);
INSERT INTO `failing_jobs` VALUES (100013,100000021,1798589782920,1);
INSERT INTO `failing_jobs` VALUES (100021,100000043,1798589796120,1);
INSERT INTO `failing_jobs` VALUES (100055,100000101,1798589824637,1);
CREATE TABLE `flow_runs` (
  `root_id` bigint(20) NOT NULL,
  `job_id` bigint(20) NOT NULL,
  `via` bigint(20) NOT NULL,
  `turn` bigint(20) NOT NULL,
  `run_id` bigint(20) NOT NULL,
  `fate` varchar(32) NOT NULL,
  `stale` bigint(20) NOT NULL,
  PRIMARY KEY (`root_id`,`job_id`,`via`,`turn`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO `flow_runs` VALUES (100000022,100014,0,0,100000022,'started',0);
INSERT INTO `flow_runs` VALUES (100000022,100015,0,0,100000023,'started',0);
INSERT INTO `flow_runs` VALUES (100000022,100016,0,0,100000024,'started',0);
INSERT INTO `flow_runs` VALUES (100000022,100017,0,0,100000025,'started',0);
INSERT INTO `flow_runs` VALUES (100000026,100014,0,0,100000026,'started',0);
INSERT INTO `flow_runs` VALUES (100000026,100015,0,0,100000027,'started',0);
INSERT INTO `flow_runs` VALUES (100000026,100016,0,0,100000028,'started',0);
INSERT INTO `flow_runs` VALUES (100000026,100017,0,0,100000029,'held_by_failure',0);
INSERT INTO `flow_runs` VALUES (100000030,100014,0,0,100000030,'started',0);
INSERT INTO `flow_runs` VALUES (100000030,100015,0,0,100000031,'started',0);
INSERT INTO `flow_runs` VALUES (100000030,100016,0,0,100000032,'started',0);
INSERT INTO `flow_runs` VALUES (100000030,100016,0,1,100000034,'started',0);
INSERT INTO `flow_runs` VALUES (100000030,100017,0,0,100000033,'held_by_failure',1);
INSERT INTO `flow_runs` VALUES (100000030,100017,0,1,100000035,'started',0);
INSERT INTO `flow_runs` VALUES (100000036,100015,0,0,100000036,'started',0);
INSERT INTO `flow_runs` VALUES (100000036,100017,0,0,100000037,'held',0);
INSERT INTO `flow_runs` VALUES (100000038,100018,100000038,0,100000039,'started',0);
INSERT INTO `flow_runs` VALUES (100000038,100019,0,0,100000038,'started',0);
INSERT INTO `flow_runs` VALUES (100000040,100018,100000040,0,100000041,'started',0);
INSERT INTO `flow_runs` VALUES (100000040,100019,0,0,100000040,'started',0);
INSERT INTO `flow_runs` VALUES (100000058,100027,100000058,0,100000062,'started',0);
INSERT INTO `flow_runs` VALUES (100000058,100028,0,0,100000058,'started',0);
INSERT INTO `flow_runs` VALUES (100000081,100027,100000081,0,100000082,'started',0);
INSERT INTO `flow_runs` VALUES (100000081,100028,0,0,100000081,'started',0);
INSERT INTO `flow_runs` VALUES (100000083,100027,100000083,0,100000084,'started',0);
INSERT INTO `flow_runs` VALUES (100000083,100028,0,0,100000083,'started',0);
INSERT INTO `flow_runs` VALUES (100000085,100027,100000085,0,100000086,'started',0);
INSERT INTO `flow_runs` VALUES (100000085,100028,0,0,100000085,'started',0);
CREATE TABLE `flow_steps` (
  `id` bigint(20) NOT NULL AUTO_INCREMENT,
  `root_id` bigint(20) NOT NULL,
  `run_id` bigint(20) NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB AUTO_INCREMENT=30 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO `flow_steps` VALUES (29,100000100,100000100);
CREATE TABLE `flows` (
  `root_id` bigint(20) NOT NULL,
  `job_id` bigint(20) NOT NULL,
  `due_at` bigint(20) NOT NULL,
  `created_at` bigint(20) NOT NULL,
  `links` mediumtext NOT NULL,
  PRIMARY KEY (`root_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO `flows` VALUES (100000022,100014,1798589783266,1798589783328,'[{\"parent\":100014,\"child\":100016,\"when\":\"all_succeeded\"},{\"parent\":100014,\"child\":100015,\"when\":\"all_succeeded\"},{\"parent\":100015,\"child\":100017,\"when\":\"all_succeeded\"},{\"parent\":100016,\"child\":100017,\"when\":\"all_succeeded\"}]');
INSERT INTO `flows` VALUES (100000026,100014,1798589783596,1798589783652,'[{\"parent\":100014,\"child\":100015,\"when\":\"all_succeeded\"},{\"parent\":100014,\"child\":100016,\"when\":\"all_succeeded\"},{\"parent\":100015,\"child\":100017,\"when\":\"all_succeeded\"},{\"parent\":100016,\"child\":100017,\"when\":\"all_succeeded\"}]');
INSERT INTO `flows` VALUES (100000030,100014,1798589783884,1798589783909,'[{\"parent\":100014,\"child\":100015,\"when\":\"all_succeeded\"},{\"parent\":100015,\"child\":100017,\"when\":\"all_succeeded\"},{\"parent\":100016,\"child\":100017,\"when\":\"all_succeeded\"},{\"parent\":100014,\"child\":100016,\"when\":\"all_succeeded\"}]');
INSERT INTO `flows` VALUES (100000036,100015,1798589784236,1798589784278,'[{\"parent\":100015,\"child\":100017,\"when\":\"all_succeeded\"},{\"parent\":100016,\"child\":100017,\"when\":\"all_succeeded\"}]');
INSERT INTO `flows` VALUES (100000038,100019,1798589784408,1798589784444,'[{\"parent\":100019,\"child\":100018}]');
INSERT INTO `flows` VALUES (100000040,100019,1798589784544,1798589784583,'[{\"parent\":100019,\"child\":100018}]');
INSERT INTO `flows` VALUES (100000058,100028,1798589798000,1798589798159,'[{\"parent\":100028,\"child\":100027}]');
INSERT INTO `flows` VALUES (100000081,100028,1798244198000,1798589818768,'[{\"parent\":100028,\"child\":100027}]');
INSERT INTO `flows` VALUES (100000083,100028,1798330598000,1798589818922,'[{\"parent\":100028,\"child\":100027}]');
INSERT INTO `flows` VALUES (100000085,100028,1798416998000,1798589819029,'[{\"parent\":100028,\"child\":100027}]');
CREATE TABLE `import_memos` (
  `kind` varchar(40) NOT NULL,
  `id` bigint(20) NOT NULL,
  `memo` mediumtext NOT NULL,
  PRIMARY KEY (`kind`,`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO `import_memos` VALUES ('group',1,'{\"prints\":{\"addresses\":\"4f53cda18c2baa0c\",\"title\":\"58d0115eb9bcf9e7\"},\"cron_zone\":\"Asia/Shanghai\",\"has_moved\":false}');
INSERT INTO `import_memos` VALUES ('job',1,'{\"prints\":{\"alarm\":\"4f53cda18c2baa0c\",\"blocking\":\"96770d724d1c7cac\",\"children\":\"038966de9f6b9a90\",\"description\":\"12ae32cb1ec02d01\",\"group\":\"6b86b273ff34fce1\",\"misfire\":\"3fcfe71c199e24d6\",\"name\":\"f7bf25ae5983d7e9\",\"owner\":\"1ea6195641de50de\",\"params\":\"12ae32cb1ec02d01\",\"retries\":\"5feceb66ffc86f38\",\"routing\":\"de5f2cbf4c10a0d1\",\"schedule\":\"b88360a7e215869a\",\"task\":\"430b9cfa89d60606\",\"timeout\":\"74234e98afe7498f\"},\"created_at\":1767254400000,\"started\":{\"seen_at\":1798589774650,\"next_due_at\":null}}');
INSERT INTO `import_memos` VALUES ('job',2,'{\"prints\":{\"alarm\":\"4f53cda18c2baa0c\",\"blocking\":\"96770d724d1c7cac\",\"children\":\"4f53cda18c2baa0c\",\"description\":\"12ae32cb1ec02d01\",\"group\":\"6b86b273ff34fce1\",\"misfire\":\"3fcfe71c199e24d6\",\"name\":\"badc5cf6fb16e87f\",\"owner\":\"1ea6195641de50de\",\"params\":\"12ae32cb1ec02d01\",\"retries\":\"5feceb66ffc86f38\",\"routing\":\"de5f2cbf4c10a0d1\",\"schedule\":\"74234e98afe7498f\",\"task\":\"430b9cfa89d60606\",\"timeout\":\"74234e98afe7498f\"},\"created_at\":1767254400000}');
INSERT INTO `import_memos` VALUES ('reservation',0,'{\"group_ids\":[{\"start\":1,\"end\":1001}]}');
INSERT INTO `import_memos` VALUES ('user',2,'{\"name\":\"li\",\"prints\":{\"administrator\":\"fcbcf165908dd18a\",\"groups\":\"080a9ed428559ef6\"}}');
CREATE TABLE `incidents` (
  `id` bigint(20) NOT NULL,
  `group_id` bigint(20) NOT NULL,
  `job_id` bigint(20) NOT NULL,
  `closed_at` bigint(20) NOT NULL,
  `wake_at` bigint(20) DEFAULT NULL,
  `details` mediumtext NOT NULL,
  PRIMARY KEY (`id`),
  KEY `incidents_by_job` (`job_id`,`id`),
  KEY `incidents_by_group` (`group_id`,`id`),
  KEY `incidents_by_end` (`closed_at`,`id`),
  KEY `incidents_due` (`wake_at`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO `incidents` VALUES (1,1004,100003,0,1798593376040,'{\"id\":1,\"subject\":{\"job\":100003},\"group_id\":1004,\"name\":\"gone/copied\",\"owner\":\"\",\"opened_at\":1798589775774,\"closed_at\":null,\"trouble\":{\"kind\":\"failed\",\"at\":1798589775774,\"reason\":\"exit code 1\",\"run_id\":100000004,\"run_state\":\"failed\",\"due_at\":1798589775754,\"attempts\":1,\"attempt_id\":100000004,\"executor\":\"http://127.0.0.1:35785/\",\"in_a_row\":1,\"is_the_jobs_own\":true},\"failures\":1,\"is_flapping\":false,\"acknowledged\":null,\"silenced\":null,\"calm\":null,\"absorbed\":[],\"unhealed\":[],\"runs\":[100000004,100000004],\"kinds\":[\"failed\"],\"needs_relief\":true,\"slow_runs\":[],\"remind_at\":1798593376040,\"has_news\":false}');
INSERT INTO `incidents` VALUES (2,1004,0,0,1798593376558,'{\"id\":2,\"subject\":{\"group\":1004},\"group_id\":1004,\"name\":\"gone\",\"owner\":\"\",\"opened_at\":1798589776354,\"closed_at\":null,\"trouble\":{\"kind\":\"no_executors\",\"at\":1798589776354,\"reason\":\"no executor is online in group gone\",\"run_id\":null,\"run_state\":null,\"due_at\":null,\"attempts\":0,\"attempt_id\":null,\"executor\":null,\"in_a_row\":0,\"is_the_jobs_own\":false},\"failures\":1,\"is_flapping\":false,\"acknowledged\":null,\"silenced\":null,\"calm\":null,\"absorbed\":[100004],\"unhealed\":[100004],\"runs\":[100000005,100000005],\"kinds\":[\"no_executors\"],\"needs_relief\":true,\"slow_runs\":[],\"remind_at\":1798593376558,\"has_news\":true}');
INSERT INTO `incidents` VALUES (3,1002,100006,0,NULL,'{\"id\":3,\"subject\":{\"job\":100006},\"group_id\":1002,\"name\":\"billing/dated\",\"owner\":\"\",\"opened_at\":1798589778140,\"closed_at\":null,\"trouble\":{\"kind\":\"failed\",\"at\":1798589778262,\"reason\":\"exit code 3: cannot close day 2026-12-30\",\"run_id\":100000010,\"run_state\":\"failed\",\"due_at\":1798589778242,\"attempts\":1,\"attempt_id\":100000010,\"executor\":\"http://127.0.0.1:42373/\",\"in_a_row\":2,\"is_the_jobs_own\":true},\"failures\":2,\"is_flapping\":false,\"acknowledged\":{\"by\":\"token recorder\",\"at\":1798589783087},\"silenced\":null,\"calm\":null,\"absorbed\":[],\"unhealed\":[],\"runs\":[100000009,100000010],\"kinds\":[\"failed\"],\"needs_relief\":true,\"slow_runs\":[],\"remind_at\":1798593378585,\"has_news\":true}');
INSERT INTO `incidents` VALUES (4,1002,100008,0,1798762583000,'{\"id\":4,\"subject\":{\"job\":100008},\"group_id\":1002,\"name\":\"billing/broadcast\",\"owner\":\"\",\"opened_at\":1798589780735,\"closed_at\":null,\"trouble\":{\"kind\":\"failed\",\"at\":1798589780735,\"reason\":\"1 of 2 shards did not succeed; shard 1: exit code 1\",\"run_id\":100000013,\"run_state\":\"failed\",\"due_at\":1798589779599,\"attempts\":2,\"attempt_id\":100000015,\"executor\":\"http://127.0.0.1:43289/\",\"in_a_row\":1,\"is_the_jobs_own\":true},\"failures\":1,\"is_flapping\":false,\"acknowledged\":null,\"silenced\":{\"by\":\"token recorder\",\"at\":1798762583000},\"calm\":null,\"absorbed\":[],\"unhealed\":[],\"runs\":[100000013,100000013],\"kinds\":[\"failed\"],\"needs_relief\":true,\"slow_runs\":[],\"remind_at\":1798762583000,\"has_news\":false}');
INSERT INTO `incidents` VALUES (5,1002,100009,1798589783111,NULL,'{\"id\":5,\"subject\":{\"job\":100009},\"group_id\":1002,\"name\":\"billing/timed-out\",\"owner\":\"\",\"opened_at\":1798589781864,\"closed_at\":1798589783111,\"trouble\":{\"kind\":\"failed\",\"at\":1798589781864,\"reason\":\"it outlasted its timeout of 1 s\",\"run_id\":100000016,\"run_state\":\"timed_out\",\"due_at\":1798589780811,\"attempts\":1,\"attempt_id\":100000016,\"executor\":\"http://127.0.0.1:43289/\",\"in_a_row\":1,\"is_the_jobs_own\":true},\"failures\":1,\"is_flapping\":false,\"acknowledged\":null,\"silenced\":null,\"calm\":[1798589783111,{\"type\":\"by_hand\",\"by\":\"token recorder\"}],\"absorbed\":[],\"unhealed\":[],\"runs\":[100000016,100000016],\"kinds\":[\"failed\"],\"needs_relief\":true,\"slow_runs\":[],\"remind_at\":1798593382136,\"has_news\":false}');
INSERT INTO `incidents` VALUES (6,1003,100011,0,1798593382660,'{\"id\":6,\"subject\":{\"job\":100011},\"group_id\":1003,\"name\":\"by-hand/refused\",\"owner\":\"\",\"opened_at\":1798589782420,\"closed_at\":null,\"trouble\":{\"kind\":\"failed\",\"at\":1798589782420,\"reason\":\"http://127.0.0.1:41271/ refused it: this executor has no handler named \\\"unknown\\\"; it has none\",\"run_id\":100000019,\"run_state\":\"failed\",\"due_at\":1798589782394,\"attempts\":1,\"attempt_id\":100000019,\"executor\":\"http://127.0.0.1:41271/\",\"in_a_row\":1,\"is_the_jobs_own\":true},\"failures\":1,\"is_flapping\":false,\"acknowledged\":null,\"silenced\":null,\"calm\":null,\"absorbed\":[],\"unhealed\":[],\"runs\":[100000019,100000019],\"kinds\":[\"failed\"],\"needs_relief\":true,\"slow_runs\":[],\"remind_at\":1798593382660,\"has_news\":false}');
INSERT INTO `incidents` VALUES (7,1002,100016,1798589784209,NULL,'{\"id\":7,\"subject\":{\"job\":100016},\"group_id\":1002,\"name\":\"billing/refunds\",\"owner\":\"\",\"opened_at\":1798589783735,\"closed_at\":1798589784209,\"trouble\":{\"kind\":\"failed\",\"at\":1798589783952,\"reason\":\"exit code 1\",\"run_id\":100000032,\"run_state\":\"failed\",\"due_at\":1798589783884,\"attempts\":1,\"attempt_id\":100000032,\"executor\":\"http://127.0.0.1:43289/\",\"in_a_row\":2,\"is_the_jobs_own\":true},\"failures\":2,\"is_flapping\":false,\"acknowledged\":null,\"silenced\":null,\"calm\":[1798589784209,{\"type\":\"succeeded\",\"run_id\":100000034}],\"absorbed\":[],\"unhealed\":[],\"runs\":[100000028,100000032],\"kinds\":[\"failed\"],\"needs_relief\":false,\"slow_runs\":[],\"remind_at\":1798593384209,\"has_news\":true}');
INSERT INTO `incidents` VALUES (8,1002,100018,0,1798593384725,'{\"id\":8,\"subject\":{\"job\":100018},\"group_id\":1002,\"name\":\"billing/cleared-child\",\"owner\":\"\",\"opened_at\":1798589784473,\"closed_at\":null,\"trouble\":{\"kind\":\"failed\",\"at\":1798589784615,\"reason\":\"exit code 3: cannot close\",\"run_id\":100000041,\"run_state\":\"failed\",\"due_at\":1798589784544,\"attempts\":1,\"attempt_id\":100000041,\"executor\":\"http://127.0.0.1:42373/\",\"in_a_row\":2,\"is_the_jobs_own\":true},\"failures\":2,\"is_flapping\":false,\"acknowledged\":null,\"silenced\":null,\"calm\":null,\"absorbed\":[],\"unhealed\":[],\"runs\":[100000039,100000041],\"kinds\":[\"failed\"],\"needs_relief\":true,\"slow_runs\":[],\"remind_at\":1798593384725,\"has_news\":true}');
INSERT INTO `incidents` VALUES (9,1002,100021,0,1798593396308,'{\"id\":9,\"subject\":{\"job\":100021},\"group_id\":1002,\"name\":\"billing/daily-failing\",\"owner\":\"\",\"opened_at\":1798589796184,\"closed_at\":null,\"trouble\":{\"kind\":\"failed\",\"at\":1798589796184,\"reason\":\"exit code 3: cannot close 2026-12-30\",\"run_id\":100000043,\"run_state\":\"failed\",\"due_at\":1798589796000,\"attempts\":1,\"attempt_id\":100000043,\"executor\":\"http://127.0.0.1:42373/\",\"in_a_row\":1,\"is_the_jobs_own\":true},\"failures\":1,\"is_flapping\":false,\"acknowledged\":null,\"silenced\":null,\"calm\":null,\"absorbed\":[],\"unhealed\":[],\"runs\":[100000043,100000043],\"kinds\":[\"failed\"],\"needs_relief\":true,\"slow_runs\":[],\"remind_at\":1798593396308,\"has_news\":false}');
INSERT INTO `incidents` VALUES (10,1002,100042,0,1798593418744,'{\"id\":10,\"subject\":{\"job\":100042},\"group_id\":1002,\"name\":\"billing/missed-skip\",\"owner\":\"\",\"opened_at\":1798589818295,\"closed_at\":null,\"trouble\":{\"kind\":\"missed\",\"at\":1798589818295,\"reason\":\"3 due times from 2026-12-30T00:16:50Z to 2026-12-30T00:16:52Z were missed while no admin could fire the job; the misfire policy is skip\",\"run_id\":100000075,\"run_state\":\"skipped\",\"due_at\":1798589810000,\"attempts\":0,\"attempt_id\":null,\"executor\":null,\"in_a_row\":0,\"is_the_jobs_own\":false},\"failures\":0,\"is_flapping\":false,\"acknowledged\":null,\"silenced\":null,\"calm\":null,\"absorbed\":[],\"unhealed\":[],\"runs\":[100000075,100000075],\"kinds\":[\"missed\"],\"needs_relief\":true,\"slow_runs\":[],\"remind_at\":1798593418744,\"has_news\":false}');
INSERT INTO `incidents` VALUES (11,1002,100043,1798589818744,NULL,'{\"id\":11,\"subject\":{\"job\":100043},\"group_id\":1002,\"name\":\"billing/missed-fire_once\",\"owner\":\"\",\"opened_at\":1798589818295,\"closed_at\":1798589818744,\"trouble\":{\"kind\":\"missed\",\"at\":1798589818295,\"reason\":\"2 due times from 2026-12-30T00:16:50Z to 2026-12-30T00:16:51Z were missed while no admin could fire the job; fire_once runs only the latest\",\"run_id\":100000076,\"run_state\":\"skipped\",\"due_at\":1798589810000,\"attempts\":0,\"attempt_id\":null,\"executor\":null,\"in_a_row\":0,\"is_the_jobs_own\":false},\"failures\":0,\"is_flapping\":false,\"acknowledged\":null,\"silenced\":null,\"calm\":[1798589818744,{\"type\":\"succeeded\",\"run_id\":100000077}],\"absorbed\":[],\"unhealed\":[],\"runs\":[100000076,100000076],\"kinds\":[\"missed\"],\"needs_relief\":false,\"slow_runs\":[],\"remind_at\":1798593418744,\"has_news\":false}');
CREATE TABLE `job_cursors` (
  `job_id` bigint(20) NOT NULL,
  `revision` bigint(20) NOT NULL,
  `next_due_at` bigint(20) DEFAULT NULL,
  `planned_at` bigint(20) NOT NULL DEFAULT 0,
  `last_run_id` bigint(20) DEFAULT NULL,
  `awaited_run_id` bigint(20) DEFAULT NULL,
  `succeeded_at` bigint(20) DEFAULT NULL,
  `entangled` bigint(20) NOT NULL,
  `alarmed` bigint(20) NOT NULL DEFAULT 0,
  `routing_memory` mediumtext NOT NULL,
  PRIMARY KEY (`job_id`),
  KEY `job_cursors_by_due` (`next_due_at`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO `job_cursors` VALUES (1,1,NULL,1798589774799,1,NULL,NULL,0,0,'{}');
INSERT INTO `job_cursors` VALUES (2,1,NULL,1798589774799,2,NULL,NULL,0,0,'{}');
INSERT INTO `job_cursors` VALUES (100003,1,NULL,1798589775592,100000004,NULL,1798589775647,0,1,'{\"turn\":2}');
INSERT INTO `job_cursors` VALUES (100004,1,NULL,1798589775612,100000005,NULL,NULL,0,1,'{\"turn\":1}');
INSERT INTO `job_cursors` VALUES (100005,1,NULL,1798589777809,100000008,NULL,1798589777846,0,0,'{\"turn\":3}');
INSERT INTO `job_cursors` VALUES (100006,1,NULL,1798589778099,100000010,NULL,NULL,0,1,'{\"turn\":2}');
INSERT INTO `job_cursors` VALUES (100007,1,NULL,1798589778368,100000011,NULL,1798589779457,0,0,'{\"turn\":2,\"scores\":[[\"http://127.0.0.1:42373/\",2],[\"http://127.0.0.1:43289/\",1]]}');
INSERT INTO `job_cursors` VALUES (100008,1,NULL,1798589779586,100000013,NULL,NULL,0,1,'{}');
INSERT INTO `job_cursors` VALUES (100009,1,NULL,1798589780801,100000016,NULL,NULL,0,1,'{\"turn\":1,\"scores\":[[\"http://127.0.0.1:42373/\",0],[\"http://127.0.0.1:43289/\",1]]}');
INSERT INTO `job_cursors` VALUES (100010,1,NULL,1798589781995,100000018,NULL,NULL,0,0,'{}');
INSERT INTO `job_cursors` VALUES (100011,1,NULL,1798589782383,100000019,NULL,NULL,0,1,'{\"turn\":1}');
INSERT INTO `job_cursors` VALUES (100012,4,NULL,1798589782544,100000020,NULL,1798589782615,0,0,'{\"turn\":1}');
INSERT INTO `job_cursors` VALUES (100013,1,NULL,1798589782883,100000021,NULL,NULL,0,1,'{\"turn\":1}');
INSERT INTO `job_cursors` VALUES (100014,1,NULL,1798589783181,100000030,NULL,1798589783305,0,0,'{\"turn\":3}');
INSERT INTO `job_cursors` VALUES (100015,1,NULL,1798589783202,100000036,NULL,1798589783376,0,0,'{\"turn\":4}');
INSERT INTO `job_cursors` VALUES (100016,3,NULL,1798589783222,100000034,NULL,1798589783392,0,0,'{\"turn\":4}');
INSERT INTO `job_cursors` VALUES (100017,1,NULL,1798589783248,100000037,NULL,1798589783453,0,0,'{\"turn\":2}');
INSERT INTO `job_cursors` VALUES (100018,1,NULL,1798589784381,NULL,NULL,NULL,0,1,'{\"turn\":2}');
INSERT INTO `job_cursors` VALUES (100019,1,NULL,1798589784398,100000040,NULL,1798589784431,0,0,'{\"turn\":2}');
INSERT INTO `job_cursors` VALUES (100020,1,1798676196000,1798589796006,100000042,NULL,1798589796184,0,0,'{\"turn\":1}');
INSERT INTO `job_cursors` VALUES (100021,1,1798676196000,1798589796006,100000043,NULL,NULL,0,1,'{\"turn\":1}');
INSERT INTO `job_cursors` VALUES (100022,1,NULL,1798589800013,100000065,NULL,1798589796184,0,0,'{\"turn\":3}');
INSERT INTO `job_cursors` VALUES (100023,1,1798593396000,1798589796006,100000045,NULL,1798589796184,0,0,'{\"turn\":1}');
INSERT INTO `job_cursors` VALUES (100024,1,NULL,1798589802004,100000069,NULL,1798589796160,0,0,'{\"turn\":3}');
INSERT INTO `job_cursors` VALUES (100025,1,NULL,1798589796006,100000047,NULL,1798589796160,0,0,'{\"turn\":1}');
INSERT INTO `job_cursors` VALUES (100026,1,1798848996000,1798589785111,NULL,NULL,NULL,0,0,'{}');
INSERT INTO `job_cursors` VALUES (100027,1,NULL,1798589785125,100000086,NULL,1798589798185,0,0,'{\"turn\":4}');
INSERT INTO `job_cursors` VALUES (100028,1,1798676198000,1798589798006,100000085,NULL,1798589798138,0,0,'{\"turn\":4}');
INSERT INTO `job_cursors` VALUES (100029,1,NULL,1798589806003,100000073,NULL,1798589800180,0,0,'{\"turn\":4}');
INSERT INTO `job_cursors` VALUES (100030,1,NULL,1798589802004,100000071,NULL,1798589798138,0,0,'{\"turn\":3}');
INSERT INTO `job_cursors` VALUES (100031,1,1798591609000,1798589785203,NULL,NULL,NULL,0,0,'{}');
INSERT INTO `job_cursors` VALUES (100032,2,1798676206000,1798589806003,100000074,NULL,1798589796184,0,0,'{\"turn\":2}');
INSERT INTO `job_cursors` VALUES (100033,2,1798676196000,1798589796284,NULL,NULL,NULL,0,0,'{}');
INSERT INTO `job_cursors` VALUES (100034,1,1798676196000,1798589796006,100000049,NULL,1798589796184,0,0,'{\"turn\":1}');
INSERT INTO `job_cursors` VALUES (100035,1,1801181796000,1798589796006,100000050,NULL,1798589796184,0,0,'{\"turn\":1}');
INSERT INTO `job_cursors` VALUES (100036,1,1798676199000,1798589799004,100000064,NULL,1798589799044,0,0,'{\"turn\":1}');
INSERT INTO `job_cursors` VALUES (100037,1,1798676196000,1798589796006,100000051,NULL,NULL,0,0,'{}');
INSERT INTO `job_cursors` VALUES (100038,1,NULL,1798589800013,100000052,NULL,NULL,0,0,'{}');
INSERT INTO `job_cursors` VALUES (100039,1,NULL,1798589800013,100000053,NULL,NULL,0,0,'{}');
INSERT INTO `job_cursors` VALUES (100040,1,NULL,1798589798006,100000060,NULL,1798589796184,0,0,'{\"turn\":3}');
INSERT INTO `job_cursors` VALUES (100041,1,NULL,1798589800013,100000068,NULL,1798589796160,0,0,'{\"turn\":3}');
INSERT INTO `job_cursors` VALUES (100042,1,NULL,1798589818295,100000075,NULL,NULL,0,1,'{}');
INSERT INTO `job_cursors` VALUES (100043,1,NULL,1798589818295,100000077,NULL,1798589818555,0,0,'{\"turn\":1}');
INSERT INTO `job_cursors` VALUES (100044,1,NULL,1798589818295,100000080,NULL,1798589818506,0,0,'{\"turn\":3}');
INSERT INTO `job_cursors` VALUES (100045,1,1798611419000,1798589819214,NULL,NULL,1798589819309,0,0,'{\"turn\":3}');
INSERT INTO `job_cursors` VALUES (100046,1,1798611419000,1798589819666,100000090,NULL,NULL,0,0,'{\"turn\":1}');
INSERT INTO `job_cursors` VALUES (100047,1,1798611419000,1798589820026,100000092,NULL,1798589820099,0,0,'{\"turn\":2}');
INSERT INTO `job_cursors` VALUES (100048,1,NULL,1798589820196,NULL,NULL,NULL,0,0,'{}');
INSERT INTO `job_cursors` VALUES (100049,1,1798676224000,1798589824007,100000099,NULL,NULL,0,0,'{}');
INSERT INTO `job_cursors` VALUES (100050,1,NULL,1798589821009,100000097,100000097,NULL,0,0,'{\"turn\":1}');
INSERT INTO `job_cursors` VALUES (100051,1,NULL,1798589820262,100000094,NULL,NULL,0,0,'{\"turn\":1}');
INSERT INTO `job_cursors` VALUES (100052,1,NULL,1798589820674,100000095,NULL,NULL,0,0,'{\"turn\":1}');
INSERT INTO `job_cursors` VALUES (100053,1,NULL,1798589824320,NULL,NULL,NULL,0,0,'{}');
INSERT INTO `job_cursors` VALUES (100054,1,NULL,1798589824375,100000100,NULL,1798589824445,0,0,'{\"turn\":1}');
INSERT INTO `job_cursors` VALUES (100055,1,NULL,1798589824570,100000101,NULL,NULL,0,1,'{\"turn\":1}');
INSERT INTO `job_cursors` VALUES (100056,1,NULL,1798589824755,100000102,NULL,1798589824809,0,0,'{\"turn\":1}');
CREATE TABLE `job_links` (
  `owner_id` bigint(20) NOT NULL,
  `parent_id` bigint(20) NOT NULL,
  `child_id` bigint(20) NOT NULL,
  `waits` varchar(32) DEFAULT NULL,
  PRIMARY KEY (`owner_id`,`parent_id`,`child_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO `job_links` VALUES (1,1,2,NULL);
INSERT INTO `job_links` VALUES (100015,100014,100015,'all_succeeded');
INSERT INTO `job_links` VALUES (100016,100014,100016,'all_succeeded');
INSERT INTO `job_links` VALUES (100017,100015,100017,'all_succeeded');
INSERT INTO `job_links` VALUES (100017,100016,100017,'all_succeeded');
INSERT INTO `job_links` VALUES (100019,100019,100018,NULL);
INSERT INTO `job_links` VALUES (100028,100028,100027,NULL);
INSERT INTO `job_links` VALUES (100049,100049,100048,NULL);
INSERT INTO `job_links` VALUES (100054,100054,100053,NULL);
CREATE TABLE `job_revisions` (
  `job_id` bigint(20) NOT NULL,
  `revision` bigint(20) NOT NULL,
  `group_id` bigint(20) NOT NULL,
  `spec` mediumtext NOT NULL,
  `child_ids` mediumtext NOT NULL,
  `parent_ids` mediumtext DEFAULT NULL,
  `task_changed_at` bigint(20) NOT NULL,
  `author` varchar(255) NOT NULL,
  `remark` mediumtext DEFAULT NULL,
  `saved_at` bigint(20) NOT NULL,
  PRIMARY KEY (`job_id`,`revision`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO `job_revisions` VALUES (1,1,1,'{\"group\":\"shop\",\"name\":\"imported\",\"description\":\"\",\"owner\":\"li\",\"tags\":[],\"enabled\":false,\"schedule\":{\"type\":\"cron\",\"expression\":\"0 0 2 * * ?\",\"zone\":\"Asia/Shanghai\"},\"task\":{\"type\":\"handler\",\"name\":\"work\"},\"params\":\"\",\"routing\":\"first\",\"blocking\":\"serial\",\"misfire\":\"skip\",\"retry\":{\"count\":0,\"delay_seconds\":10},\"children\":[\"shop/imported-child\"],\"alarm\":{\"emails\":[]},\"copy_logs\":\"failed\"}','[2]','[]',1798589774688,'XXL-JOB','imported',1798589774688);
INSERT INTO `job_revisions` VALUES (2,1,1,'{\"group\":\"shop\",\"name\":\"imported-child\",\"description\":\"\",\"owner\":\"li\",\"tags\":[],\"enabled\":false,\"task\":{\"type\":\"handler\",\"name\":\"work\"},\"params\":\"\",\"routing\":\"first\",\"blocking\":\"serial\",\"misfire\":\"skip\",\"retry\":{\"count\":0,\"delay_seconds\":10},\"children\":[],\"alarm\":{\"emails\":[]},\"copy_logs\":\"failed\"}','[]','[]',1798589774688,'XXL-JOB','imported',1798589774688);
INSERT INTO `job_revisions` VALUES (100003,1,1004,'{\"group\":\"gone\",\"name\":\"copied\",\"description\":\"\",\"owner\":\"\",\"tags\":[],\"enabled\":false,\"task\":{\"type\":\"script\",\"language\":\"shell\",\"source\":\"echo \\\"belfry-result: code $1\\\"; exit \\\"$1\\\"\"},\"params\":\"\",\"routing\":\"round\",\"blocking\":\"serial\",\"misfire\":\"fire_once\",\"retry\":{\"count\":0,\"delay_seconds\":10},\"children\":[],\"alarm\":{\"emails\":[]},\"copy_logs\":\"all\"}','[]','[]',1798589775585,'token recorder','',1798589775585);
INSERT INTO `job_revisions` VALUES (100004,1,1004,'{\"group\":\"gone\",\"name\":\"lost\",\"description\":\"\",\"owner\":\"\",\"tags\":[],\"enabled\":false,\"task\":{\"type\":\"script\",\"language\":\"shell\",\"source\":\"echo working; while kill -0 $PPID 2>/dev/null; do sleep 0.5; done\"},\"params\":\"\",\"routing\":\"round\",\"blocking\":\"serial\",\"misfire\":\"fire_once\",\"retry\":{\"count\":0,\"delay_seconds\":10},\"children\":[],\"alarm\":{\"emails\":[]},\"copy_logs\":\"failed\"}','[]','[]',1798589775607,'token recorder','',1798589775607);
INSERT INTO `job_revisions` VALUES (100005,1,1002,'{\"group\":\"billing\",\"name\":\"typed\",\"description\":\"\",\"owner\":\"Payments\",\"tags\":[\"finance\",\"月末\"],\"enabled\":true,\"task\":{\"type\":\"script\",\"language\":\"shell\",\"source\":\"echo \\\"$1\\\"\"},\"params\":\"${belfry.due_at:%F}\",\"routing\":\"round\",\"blocking\":\"serial\",\"misfire\":\"fire_once\",\"retry\":{\"count\":0,\"delay_seconds\":10},\"children\":[],\"alarm\":{\"emails\":[]},\"copy_logs\":\"failed\"}','[]','[]',1798589777803,'token recorder','',1798589777803);
INSERT INTO `job_revisions` VALUES (100006,1,1002,'{\"group\":\"billing\",\"name\":\"dated\",\"description\":\"\",\"owner\":\"\",\"tags\":[],\"enabled\":true,\"task\":{\"type\":\"script\",\"language\":\"shell\",\"source\":\"echo \\\"cannot close $1\\\" >&2; exit 3\"},\"params\":\"day ${belfry.due_at:%F}\",\"routing\":\"round\",\"blocking\":\"serial\",\"misfire\":\"fire_once\",\"retry\":{\"count\":0,\"delay_seconds\":10},\"children\":[],\"alarm\":{\"emails\":[\"a@example.com\"]},\"copy_logs\":\"failed\"}','[]','[]',1798589778093,'token recorder','',1798589778093);
INSERT INTO `job_revisions` VALUES (100007,1,1002,'{\"group\":\"billing\",\"name\":\"retried\",\"description\":\"\",\"owner\":\"\",\"tags\":[],\"enabled\":true,\"task\":{\"type\":\"script\",\"language\":\"shell\",\"source\":\"[ \\\"$BELFRY_ATTEMPT\\\" = 2 ]\"},\"params\":\"\",\"routing\":\"lru\",\"blocking\":\"serial\",\"misfire\":\"fire_once\",\"retry\":{\"count\":1,\"delay_seconds\":1},\"children\":[],\"alarm\":{\"emails\":[]},\"copy_logs\":\"failed\"}','[]','[]',1798589778364,'token recorder','',1798589778364);
INSERT INTO `job_revisions` VALUES (100008,1,1002,'{\"group\":\"billing\",\"name\":\"broadcast\",\"description\":\"\",\"owner\":\"\",\"tags\":[],\"enabled\":true,\"task\":{\"type\":\"script\",\"language\":\"shell\",\"source\":\"exit \\\"$2\\\"\"},\"params\":\"\",\"routing\":\"broadcast\",\"blocking\":\"serial\",\"misfire\":\"fire_once\",\"retry\":{\"count\":1,\"delay_seconds\":1},\"children\":[],\"alarm\":{\"emails\":[]},\"copy_logs\":\"failed\"}','[]','[]',1798589779581,'token recorder','',1798589779581);
INSERT INTO `job_revisions` VALUES (100009,1,1002,'{\"group\":\"billing\",\"name\":\"timed-out\",\"description\":\"\",\"owner\":\"\",\"tags\":[],\"enabled\":true,\"task\":{\"type\":\"script\",\"language\":\"shell\",\"source\":\"echo working; while kill -0 $PPID 2>/dev/null; do sleep 0.5; done\"},\"params\":\"\",\"routing\":\"lfu\",\"blocking\":\"serial\",\"misfire\":\"fire_once\",\"timeout_seconds\":1,\"retry\":{\"count\":0,\"delay_seconds\":10},\"children\":[],\"alarm\":{\"emails\":[]},\"copy_logs\":\"failed\"}','[]','[]',1798589780798,'token recorder','',1798589780798);
INSERT INTO `job_revisions` VALUES (100010,1,1002,'{\"group\":\"billing\",\"name\":\"killed\",\"description\":\"\",\"owner\":\"\",\"tags\":[],\"enabled\":true,\"task\":{\"type\":\"script\",\"language\":\"shell\",\"source\":\"echo working; while kill -0 $PPID 2>/dev/null; do sleep 0.5; done\"},\"params\":\"\",\"routing\":\"first\",\"blocking\":\"discard_later\",\"misfire\":\"fire_once\",\"retry\":{\"count\":0,\"delay_seconds\":10},\"children\":[],\"alarm\":{\"emails\":[]},\"copy_logs\":\"failed\"}','[]','[]',1798589781991,'token recorder','',1798589781991);
INSERT INTO `job_revisions` VALUES (100011,1,1003,'{\"group\":\"by-hand\",\"name\":\"refused\",\"description\":\"\",\"owner\":\"\",\"tags\":[],\"enabled\":true,\"task\":{\"type\":\"handler\",\"name\":\"unknown\"},\"params\":\"\",\"routing\":\"round\",\"blocking\":\"serial\",\"misfire\":\"fire_once\",\"retry\":{\"count\":0,\"delay_seconds\":10},\"children\":[],\"alarm\":{\"emails\":[]},\"copy_logs\":\"failed\"}','[]','[]',1798589782379,'token recorder','',1798589782379);
INSERT INTO `job_revisions` VALUES (100012,1,1002,'{\"group\":\"billing\",\"name\":\"revised\",\"description\":\"\",\"owner\":\"\",\"tags\":[],\"enabled\":true,\"task\":{\"type\":\"script\",\"language\":\"shell\",\"source\":\"echo \\\"$1\\\"\"},\"params\":\"\",\"routing\":\"round\",\"blocking\":\"serial\",\"misfire\":\"fire_once\",\"retry\":{\"count\":0,\"delay_seconds\":10},\"children\":[],\"alarm\":{\"emails\":[]},\"copy_logs\":\"failed\"}','[]','[]',1798589782541,'token recorder','',1798589782541);
INSERT INTO `job_revisions` VALUES (100012,2,1002,'{\"group\":\"billing\",\"name\":\"revised\",\"description\":\"Second thoughts\",\"owner\":\"\",\"tags\":[],\"enabled\":true,\"task\":{\"type\":\"script\",\"language\":\"shell\",\"source\":\"echo \\\"$1\\\"\"},\"params\":\"2\",\"routing\":\"round\",\"blocking\":\"serial\",\"misfire\":\"fire_once\",\"retry\":{\"count\":0,\"delay_seconds\":10},\"children\":[],\"alarm\":{\"emails\":[]},\"copy_logs\":\"failed\"}','[]','[]',1798589782541,'token recorder','edited',1798589782754);
INSERT INTO `job_revisions` VALUES (100012,3,1002,'{\"group\":\"billing\",\"name\":\"revised\",\"description\":\"\",\"owner\":\"\",\"tags\":[],\"enabled\":true,\"task\":{\"type\":\"script\",\"language\":\"shell\",\"source\":\"echo \\\"$1\\\"\"},\"params\":\"\",\"routing\":\"round\",\"blocking\":\"serial\",\"misfire\":\"fire_once\",\"retry\":{\"count\":0,\"delay_seconds\":10},\"children\":[],\"alarm\":{\"emails\":[]},\"copy_logs\":\"failed\"}','[]','[]',1798589782541,'token recorder','Reverted to revision 1',1798589782814);
INSERT INTO `job_revisions` VALUES (100012,4,1002,'{\"group\":\"billing\",\"name\":\"revised\",\"description\":\"\",\"owner\":\"\",\"tags\":[],\"enabled\":false,\"task\":{\"type\":\"script\",\"language\":\"shell\",\"source\":\"echo \\\"$1\\\"\"},\"params\":\"\",\"routing\":\"round\",\"blocking\":\"serial\",\"misfire\":\"fire_once\",\"retry\":{\"count\":0,\"delay_seconds\":10},\"children\":[],\"alarm\":{\"emails\":[]},\"copy_logs\":\"failed\"}','[]','[]',1798589782541,'token recorder','',1798589782853);
INSERT INTO `job_revisions` VALUES (100013,1,1002,'{\"group\":\"billing\",\"name\":\"deleted\",\"description\":\"\",\"owner\":\"\",\"tags\":[],\"enabled\":true,\"task\":{\"type\":\"script\",\"language\":\"shell\",\"source\":\"echo \\\"cannot close $1\\\" >&2; exit 3\"},\"params\":\"\",\"routing\":\"round\",\"blocking\":\"serial\",\"misfire\":\"fire_once\",\"retry\":{\"count\":0,\"delay_seconds\":10},\"children\":[],\"alarm\":{\"emails\":[]},\"copy_logs\":\"failed\"}','[]','[]',1798589782880,'token recorder','',1798589782880);
INSERT INTO `job_revisions` VALUES (100014,1,1002,'{\"group\":\"billing\",\"name\":\"extract\",\"description\":\"\",\"owner\":\"\",\"tags\":[],\"enabled\":true,\"task\":{\"type\":\"script\",\"language\":\"shell\",\"source\":\"echo \\\"$1\\\"\"},\"params\":\"\",\"routing\":\"round\",\"blocking\":\"serial\",\"misfire\":\"fire_once\",\"retry\":{\"count\":0,\"delay_seconds\":10},\"children\":[],\"alarm\":{\"emails\":[]},\"copy_logs\":\"failed\"}','[]','[]',1798589783178,'token recorder','',1798589783178);
INSERT INTO `job_revisions` VALUES (100015,1,1002,'{\"group\":\"billing\",\"name\":\"sales\",\"description\":\"\",\"owner\":\"\",\"tags\":[],\"enabled\":true,\"task\":{\"type\":\"script\",\"language\":\"shell\",\"source\":\"echo \\\"belfry-result: code $1\\\"; exit \\\"$1\\\"\"},\"params\":\"0\",\"routing\":\"round\",\"blocking\":\"serial\",\"misfire\":\"fire_once\",\"retry\":{\"count\":0,\"delay_seconds\":10},\"children\":[],\"after\":{\"parents\":[\"billing/extract\"],\"when\":\"all_succeeded\"},\"alarm\":{\"emails\":[]},\"copy_logs\":\"failed\"}','[]','[100014]',1798589783195,'token recorder','',1798589783195);
INSERT INTO `job_revisions` VALUES (100016,1,1002,'{\"group\":\"billing\",\"name\":\"refunds\",\"description\":\"\",\"owner\":\"\",\"tags\":[],\"enabled\":true,\"task\":{\"type\":\"script\",\"language\":\"shell\",\"source\":\"echo \\\"belfry-result: code $1\\\"; exit \\\"$1\\\"\"},\"params\":\"0\",\"routing\":\"round\",\"blocking\":\"serial\",\"misfire\":\"fire_once\",\"retry\":{\"count\":0,\"delay_seconds\":10},\"children\":[],\"after\":{\"parents\":[\"billing/extract\"],\"when\":\"all_succeeded\"},\"alarm\":{\"emails\":[]},\"copy_logs\":\"failed\"}','[]','[100014]',1798589783216,'token recorder','',1798589783216);
INSERT INTO `job_revisions` VALUES (100016,2,1002,'{\"group\":\"billing\",\"name\":\"refunds\",\"description\":\"\",\"owner\":\"\",\"tags\":[],\"enabled\":true,\"task\":{\"type\":\"script\",\"language\":\"shell\",\"source\":\"echo \\\"belfry-result: code $1\\\"; exit \\\"$1\\\"\"},\"params\":\"1\",\"routing\":\"round\",\"blocking\":\"serial\",\"misfire\":\"fire_once\",\"retry\":{\"count\":0,\"delay_seconds\":10},\"children\":[],\"after\":{\"parents\":[\"billing/extract\"],\"when\":\"all_succeeded\"},\"alarm\":{\"emails\":[]},\"copy_logs\":\"failed\"}','[]','[100014]',1798589783216,'token recorder','edited',1798589783573);
INSERT INTO `job_revisions` VALUES (100016,3,1002,'{\"group\":\"billing\",\"name\":\"refunds\",\"description\":\"\",\"owner\":\"\",\"tags\":[],\"enabled\":true,\"task\":{\"type\":\"script\",\"language\":\"shell\",\"source\":\"echo \\\"belfry-result: code $1\\\"; exit \\\"$1\\\"\"},\"params\":\"0\",\"routing\":\"round\",\"blocking\":\"serial\",\"misfire\":\"fire_once\",\"retry\":{\"count\":0,\"delay_seconds\":10},\"children\":[],\"after\":{\"parents\":[\"billing/extract\"],\"when\":\"all_succeeded\"},\"alarm\":{\"emails\":[]},\"copy_logs\":\"failed\"}','[]','[100014]',1798589783216,'token recorder','edited',1798589784040);
INSERT INTO `job_revisions` VALUES (100017,1,1002,'{\"group\":\"billing\",\"name\":\"report\",\"description\":\"\",\"owner\":\"\",\"tags\":[],\"enabled\":true,\"task\":{\"type\":\"script\",\"language\":\"shell\",\"source\":\"echo \\\"$1\\\"\"},\"params\":\"${belfry.parent_messages}\",\"routing\":\"round\",\"blocking\":\"serial\",\"misfire\":\"fire_once\",\"retry\":{\"count\":0,\"delay_seconds\":10},\"children\":[],\"after\":{\"parents\":[\"billing/sales\",\"billing/refunds\"],\"when\":\"all_succeeded\"},\"alarm\":{\"emails\":[]},\"copy_logs\":\"failed\"}','[]','[100015,100016]',1798589783235,'token recorder','',1798589783235);
INSERT INTO `job_revisions` VALUES (100018,1,1002,'{\"group\":\"billing\",\"name\":\"cleared-child\",\"description\":\"\",\"owner\":\"\",\"tags\":[],\"enabled\":true,\"task\":{\"type\":\"script\",\"language\":\"shell\",\"source\":\"echo \\\"cannot close $1\\\" >&2; exit 3\"},\"params\":\"\",\"routing\":\"round\",\"blocking\":\"serial\",\"misfire\":\"fire_once\",\"retry\":{\"count\":0,\"delay_seconds\":10},\"children\":[],\"alarm\":{\"emails\":[]},\"copy_logs\":\"failed\"}','[]','[]',1798589784379,'token recorder','',1798589784379);
INSERT INTO `job_revisions` VALUES (100019,1,1002,'{\"group\":\"billing\",\"name\":\"cleared-parent\",\"description\":\"\",\"owner\":\"\",\"tags\":[],\"enabled\":true,\"task\":{\"type\":\"script\",\"language\":\"shell\",\"source\":\"echo \\\"$1\\\"\"},\"params\":\"\",\"routing\":\"round\",\"blocking\":\"serial\",\"misfire\":\"fire_once\",\"retry\":{\"count\":0,\"delay_seconds\":10},\"children\":[\"billing/cleared-child\"],\"alarm\":{\"emails\":[]},\"copy_logs\":\"failed\"}','[100018]','[]',1798589784393,'token recorder','',1798589784393);
INSERT INTO `job_revisions` VALUES (100020,1,1002,'{\"group\":\"billing\",\"name\":\"daily\",\"description\":\"\",\"owner\":\"\",\"tags\":[],\"enabled\":true,\"schedule\":{\"type\":\"cron\",\"expression\":\"36 16 8 * * ?\",\"zone\":\"Asia/Shanghai\"},\"task\":{\"type\":\"script\",\"language\":\"shell\",\"source\":\"echo \\\"$1\\\"\"},\"params\":\"${belfry.due_at}\",\"routing\":\"round\",\"blocking\":\"serial\",\"misfire\":\"fire_once\",\"retry\":{\"count\":0,\"delay_seconds\":10},\"children\":[],\"alarm\":{\"emails\":[],\"deadline_seconds\":600},\"copy_logs\":\"failed\"}','[]','[]',1798589785008,'token recorder','',1798589785008);
INSERT INTO `job_revisions` VALUES (100021,1,1002,'{\"group\":\"billing\",\"name\":\"daily-failing\",\"description\":\"\",\"owner\":\"\",\"tags\":[],\"enabled\":true,\"schedule\":{\"type\":\"cron\",\"expression\":\"36 16 8 * * ?\",\"zone\":\"Asia/Shanghai\"},\"task\":{\"type\":\"script\",\"language\":\"shell\",\"source\":\"echo \\\"cannot close $1\\\" >&2; exit 3\"},\"params\":\"${belfry.due_at:%F}\",\"routing\":\"round\",\"blocking\":\"serial\",\"misfire\":\"fire_once\",\"retry\":{\"count\":0,\"delay_seconds\":10},\"children\":[],\"alarm\":{\"emails\":[]},\"copy_logs\":\"failed\"}','[]','[]',1798589785031,'token recorder','',1798589785031);
INSERT INTO `job_revisions` VALUES (100022,1,1002,'{\"group\":\"billing\",\"name\":\"rate\",\"description\":\"\",\"owner\":\"\",\"tags\":[],\"enabled\":true,\"schedule\":{\"type\":\"fixed_rate\",\"seconds\":2},\"starts_at\":\"2026-12-30T00:16:36+00:00\",\"ends_at\":\"2026-12-30T00:16:40+00:00\",\"task\":{\"type\":\"script\",\"language\":\"shell\",\"source\":\"echo \\\"$1\\\"\"},\"params\":\"${belfry.due_at}\",\"routing\":\"round\",\"blocking\":\"serial\",\"misfire\":\"fire_once\",\"retry\":{\"count\":0,\"delay_seconds\":10},\"children\":[],\"alarm\":{\"emails\":[]},\"copy_logs\":\"failed\"}','[]','[]',1798589785047,'token recorder','',1798589785047);
INSERT INTO `job_revisions` VALUES (100023,1,1002,'{\"group\":\"billing\",\"name\":\"rate-hourly\",\"description\":\"\",\"owner\":\"\",\"tags\":[],\"enabled\":true,\"schedule\":{\"type\":\"fixed_rate\",\"seconds\":3600},\"starts_at\":\"2026-12-30T00:16:36+00:00\",\"task\":{\"type\":\"script\",\"language\":\"shell\",\"source\":\"echo \\\"$1\\\"\"},\"params\":\"${belfry.due_at}\",\"routing\":\"round\",\"blocking\":\"serial\",\"misfire\":\"fire_once\",\"retry\":{\"count\":0,\"delay_seconds\":10},\"children\":[],\"alarm\":{\"emails\":[]},\"copy_logs\":\"failed\"}','[]','[]',1798589785062,'token recorder','',1798589785062);
INSERT INTO `job_revisions` VALUES (100024,1,1002,'{\"group\":\"billing\",\"name\":\"delay\",\"description\":\"\",\"owner\":\"\",\"tags\":[],\"enabled\":true,\"schedule\":{\"type\":\"fixed_delay\",\"seconds\":2},\"starts_at\":\"2026-12-30T00:16:36+00:00\",\"ends_at\":\"2026-12-30T00:16:42+00:00\",\"task\":{\"type\":\"script\",\"language\":\"shell\",\"source\":\"echo \\\"$1\\\"\"},\"params\":\"${belfry.due_at}\",\"routing\":\"round\",\"blocking\":\"serial\",\"misfire\":\"fire_once\",\"retry\":{\"count\":0,\"delay_seconds\":10},\"children\":[],\"alarm\":{\"emails\":[]},\"copy_logs\":\"failed\"}','[]','[]',1798589785075,'token recorder','',1798589785075);
INSERT INTO `job_revisions` VALUES (100025,1,1002,'{\"group\":\"billing\",\"name\":\"once\",\"description\":\"\",\"owner\":\"\",\"tags\":[],\"enabled\":true,\"schedule\":{\"type\":\"once\",\"at\":\"2026-12-30T00:16:36+00:00\"},\"task\":{\"type\":\"script\",\"language\":\"shell\",\"source\":\"echo \\\"$1\\\"\"},\"params\":\"${belfry.due_at}\",\"routing\":\"round\",\"blocking\":\"serial\",\"misfire\":\"fire_once\",\"retry\":{\"count\":0,\"delay_seconds\":10},\"children\":[],\"alarm\":{\"emails\":[]},\"copy_logs\":\"failed\"}','[]','[]',1798589785092,'token recorder','',1798589785092);
INSERT INTO `job_revisions` VALUES (100026,1,1002,'{\"group\":\"billing\",\"name\":\"once-later\",\"description\":\"\",\"owner\":\"\",\"tags\":[],\"enabled\":true,\"schedule\":{\"type\":\"once\",\"at\":\"2027-01-02T00:16:36+00:00\"},\"task\":{\"type\":\"script\",\"language\":\"shell\",\"source\":\"echo \\\"$1\\\"\"},\"params\":\"${belfry.due_at}\",\"routing\":\"round\",\"blocking\":\"serial\",\"misfire\":\"fire_once\",\"retry\":{\"count\":0,\"delay_seconds\":10},\"children\":[],\"alarm\":{\"emails\":[]},\"copy_logs\":\"failed\"}','[]','[]',1798589785108,'token recorder','',1798589785108);
INSERT INTO `job_revisions` VALUES (100027,1,1002,'{\"group\":\"billing\",\"name\":\"spread-child\",\"description\":\"\",\"owner\":\"\",\"tags\":[],\"enabled\":true,\"task\":{\"type\":\"script\",\"language\":\"shell\",\"source\":\"echo \\\"$1\\\"\"},\"params\":\"${belfry.due_at}\",\"routing\":\"round\",\"blocking\":\"serial\",\"misfire\":\"fire_once\",\"retry\":{\"count\":0,\"delay_seconds\":10},\"children\":[],\"alarm\":{\"emails\":[]},\"copy_logs\":\"failed\"}','[]','[]',1798589785122,'token recorder','',1798589785122);
INSERT INTO `job_revisions` VALUES (100028,1,1002,'{\"group\":\"billing\",\"name\":\"spread-daily\",\"description\":\"\",\"owner\":\"\",\"tags\":[],\"enabled\":true,\"schedule\":{\"type\":\"cron\",\"expression\":\"36 16 8 * * ?\",\"zone\":\"Asia/Shanghai\"},\"spread_seconds\":3,\"task\":{\"type\":\"script\",\"language\":\"shell\",\"source\":\"echo \\\"$1\\\"\"},\"params\":\"${belfry.due_at}\",\"routing\":\"round\",\"blocking\":\"serial\",\"misfire\":\"fire_once\",\"retry\":{\"count\":0,\"delay_seconds\":10},\"children\":[\"billing/spread-child\"],\"alarm\":{\"emails\":[]},\"copy_logs\":\"failed\"}','[100027]','[]',1798589785141,'token recorder','',1798589785141);
INSERT INTO `job_revisions` VALUES (100029,1,1002,'{\"group\":\"billing\",\"name\":\"spread-frequent\",\"description\":\"\",\"owner\":\"\",\"tags\":[],\"enabled\":true,\"schedule\":{\"type\":\"cron\",\"expression\":\"*/2 * * * * ?\",\"zone\":\"Asia/Shanghai\"},\"starts_at\":\"2026-12-30T08:16:36+08:00\",\"ends_at\":\"2026-12-30T08:16:43+08:00\",\"spread_seconds\":5,\"task\":{\"type\":\"script\",\"language\":\"shell\",\"source\":\"echo \\\"$1\\\"\"},\"params\":\"${belfry.due_at}\",\"routing\":\"round\",\"blocking\":\"serial\",\"misfire\":\"fire_once\",\"retry\":{\"count\":0,\"delay_seconds\":10},\"children\":[],\"alarm\":{\"emails\":[]},\"copy_logs\":\"failed\"}','[]','[]',1798589785161,'token recorder','',1798589785161);
INSERT INTO `job_revisions` VALUES (100030,1,1002,'{\"group\":\"billing\",\"name\":\"spread-rate\",\"description\":\"\",\"owner\":\"\",\"tags\":[],\"enabled\":true,\"schedule\":{\"type\":\"fixed_rate\",\"seconds\":2},\"starts_at\":\"2026-12-30T00:16:36+00:00\",\"ends_at\":\"2026-12-30T00:16:40+00:00\",\"spread_seconds\":3,\"task\":{\"type\":\"script\",\"language\":\"shell\",\"source\":\"echo \\\"$1\\\"\"},\"params\":\"${belfry.due_at}\",\"routing\":\"round\",\"blocking\":\"serial\",\"misfire\":\"fire_once\",\"retry\":{\"count\":0,\"delay_seconds\":10},\"children\":[],\"alarm\":{\"emails\":[]},\"copy_logs\":\"failed\"}','[]','[]',1798589785176,'token recorder','',1798589785176);
INSERT INTO `job_revisions` VALUES (100031,1,1002,'{\"group\":\"billing\",\"name\":\"spread-pending\",\"description\":\"\",\"owner\":\"\",\"tags\":[],\"enabled\":true,\"schedule\":{\"type\":\"cron\",\"expression\":\"36 16 8 * * ?\",\"zone\":\"Asia/Shanghai\"},\"spread_seconds\":1839,\"task\":{\"type\":\"script\",\"language\":\"shell\",\"source\":\"echo \\\"$1\\\"\"},\"params\":\"${belfry.due_at}\",\"routing\":\"round\",\"blocking\":\"serial\",\"misfire\":\"fire_once\",\"retry\":{\"count\":0,\"delay_seconds\":10},\"children\":[],\"alarm\":{\"emails\":[]},\"copy_logs\":\"failed\"}','[]','[]',1798589785197,'token recorder','',1798589785197);
INSERT INTO `job_revisions` VALUES (100032,1,1002,'{\"group\":\"billing\",\"name\":\"spread-twice\",\"description\":\"\",\"owner\":\"\",\"tags\":[],\"enabled\":true,\"schedule\":{\"type\":\"cron\",\"expression\":\"36 16 8 * * ?\",\"zone\":\"Asia/Shanghai\"},\"task\":{\"type\":\"script\",\"language\":\"shell\",\"source\":\"echo \\\"$1\\\"\"},\"params\":\"${belfry.due_at}\",\"routing\":\"round\",\"blocking\":\"serial\",\"misfire\":\"fire_once\",\"retry\":{\"count\":0,\"delay_seconds\":10},\"children\":[],\"alarm\":{\"emails\":[]},\"copy_logs\":\"failed\"}','[]','[]',1798589785217,'token recorder','',1798589785217);
INSERT INTO `job_revisions` VALUES (100032,2,1002,'{\"group\":\"billing\",\"name\":\"spread-twice\",\"description\":\"\",\"owner\":\"\",\"tags\":[],\"enabled\":true,\"schedule\":{\"type\":\"cron\",\"expression\":\"36 16 8 * * ?\",\"zone\":\"Asia/Shanghai\"},\"spread_seconds\":11,\"task\":{\"type\":\"script\",\"language\":\"shell\",\"source\":\"echo \\\"$1\\\"\"},\"params\":\"${belfry.due_at}\",\"routing\":\"round\",\"blocking\":\"serial\",\"misfire\":\"fire_once\",\"retry\":{\"count\":0,\"delay_seconds\":10},\"children\":[],\"alarm\":{\"emails\":[]},\"copy_logs\":\"failed\"}','[]','[]',1798589785217,'token recorder','edited',1798589796257);
INSERT INTO `job_revisions` VALUES (100033,1,1002,'{\"group\":\"billing\",\"name\":\"spread-removed\",\"description\":\"\",\"owner\":\"\",\"tags\":[],\"enabled\":true,\"schedule\":{\"type\":\"cron\",\"expression\":\"36 16 8 * * ?\",\"zone\":\"Asia/Shanghai\"},\"spread_seconds\":1867,\"task\":{\"type\":\"script\",\"language\":\"shell\",\"source\":\"echo \\\"$1\\\"\"},\"params\":\"${belfry.due_at}\",\"routing\":\"round\",\"blocking\":\"serial\",\"misfire\":\"fire_once\",\"retry\":{\"count\":0,\"delay_seconds\":10},\"children\":[],\"alarm\":{\"emails\":[]},\"copy_logs\":\"failed\"}','[]','[]',1798589785238,'token recorder','',1798589785238);
INSERT INTO `job_revisions` VALUES (100033,2,1002,'{\"group\":\"billing\",\"name\":\"spread-removed\",\"description\":\"\",\"owner\":\"\",\"tags\":[],\"enabled\":true,\"schedule\":{\"type\":\"cron\",\"expression\":\"36 16 8 * * ?\",\"zone\":\"Asia/Shanghai\"},\"task\":{\"type\":\"script\",\"language\":\"shell\",\"source\":\"echo \\\"$1\\\"\"},\"params\":\"${belfry.due_at}\",\"routing\":\"round\",\"blocking\":\"serial\",\"misfire\":\"fire_once\",\"retry\":{\"count\":0,\"delay_seconds\":10},\"children\":[],\"alarm\":{\"emails\":[]},\"copy_logs\":\"failed\"}','[]','[]',1798589785238,'token recorder','edited',1798589796285);
INSERT INTO `job_revisions` VALUES (100034,1,1002,'{\"group\":\"billing\",\"name\":\"moved-previous\",\"description\":\"\",\"owner\":\"\",\"tags\":[],\"enabled\":true,\"schedule\":{\"type\":\"cron\",\"expression\":\"36 16 8 31 * ?\",\"zone\":\"Asia/Shanghai\"},\"calendar\":{\"name\":\"around-today\",\"days_off\":\"previous\"},\"task\":{\"type\":\"script\",\"language\":\"shell\",\"source\":\"echo \\\"$1\\\"\"},\"params\":\"${belfry.due_at}\",\"routing\":\"round\",\"blocking\":\"serial\",\"misfire\":\"fire_once\",\"retry\":{\"count\":0,\"delay_seconds\":10},\"children\":[],\"alarm\":{\"emails\":[]},\"copy_logs\":\"failed\"}','[]','[]',1798589785274,'token recorder','',1798589785274);
INSERT INTO `job_revisions` VALUES (100035,1,1002,'{\"group\":\"billing\",\"name\":\"moved-next\",\"description\":\"\",\"owner\":\"\",\"tags\":[],\"enabled\":true,\"schedule\":{\"type\":\"cron\",\"expression\":\"36 16 8 29 * ?\",\"zone\":\"Asia/Shanghai\"},\"calendar\":{\"name\":\"around-today\",\"days_off\":\"next\"},\"task\":{\"type\":\"script\",\"language\":\"shell\",\"source\":\"echo \\\"$1\\\"\"},\"params\":\"${belfry.due_at}\",\"routing\":\"round\",\"blocking\":\"serial\",\"misfire\":\"fire_once\",\"retry\":{\"count\":0,\"delay_seconds\":10},\"children\":[],\"alarm\":{\"emails\":[]},\"copy_logs\":\"failed\"}','[]','[]',1798589785291,'token recorder','',1798589785291);
INSERT INTO `job_revisions` VALUES (100036,1,1002,'{\"group\":\"billing\",\"name\":\"moved-spread\",\"description\":\"\",\"owner\":\"\",\"tags\":[],\"enabled\":true,\"schedule\":{\"type\":\"cron\",\"expression\":\"36 16 8 31 * ?\",\"zone\":\"Asia/Shanghai\"},\"spread_seconds\":4,\"calendar\":{\"name\":\"around-today\",\"days_off\":\"previous\"},\"task\":{\"type\":\"script\",\"language\":\"shell\",\"source\":\"echo \\\"$1\\\"\"},\"params\":\"${belfry.due_at}\",\"routing\":\"round\",\"blocking\":\"serial\",\"misfire\":\"fire_once\",\"retry\":{\"count\":0,\"delay_seconds\":10},\"children\":[],\"alarm\":{\"emails\":[]},\"copy_logs\":\"failed\"}','[]','[]',1798589785311,'token recorder','',1798589785311);
INSERT INTO `job_revisions` VALUES (100037,1,1002,'{\"group\":\"billing\",\"name\":\"moved-pending\",\"description\":\"\",\"owner\":\"\",\"tags\":[],\"enabled\":true,\"schedule\":{\"type\":\"cron\",\"expression\":\"36 16 8 30 * ?\",\"zone\":\"Asia/Shanghai\"},\"calendar\":{\"name\":\"today-off\",\"days_off\":\"next\"},\"task\":{\"type\":\"script\",\"language\":\"shell\",\"source\":\"echo \\\"$1\\\"\"},\"params\":\"${belfry.due_at}\",\"routing\":\"round\",\"blocking\":\"serial\",\"misfire\":\"fire_once\",\"retry\":{\"count\":0,\"delay_seconds\":10},\"children\":[],\"alarm\":{\"emails\":[]},\"copy_logs\":\"failed\"}','[]','[]',1798589785328,'token recorder','',1798589785328);
INSERT INTO `job_revisions` VALUES (100038,1,1002,'{\"group\":\"billing\",\"name\":\"day-off\",\"description\":\"\",\"owner\":\"\",\"tags\":[],\"enabled\":true,\"schedule\":{\"type\":\"cron\",\"expression\":\"* * * * * ?\",\"zone\":\"Asia/Shanghai\"},\"starts_at\":\"2026-12-30T08:16:36+08:00\",\"ends_at\":\"2026-12-30T08:16:40+08:00\",\"calendar\":{\"name\":\"today-off\",\"days_off\":\"skip\"},\"task\":{\"type\":\"script\",\"language\":\"shell\",\"source\":\"echo \\\"$1\\\"\"},\"params\":\"${belfry.due_at}\",\"routing\":\"round\",\"blocking\":\"serial\",\"misfire\":\"fire_once\",\"retry\":{\"count\":0,\"delay_seconds\":10},\"children\":[],\"alarm\":{\"emails\":[]},\"copy_logs\":\"failed\"}','[]','[]',1798589785347,'token recorder','',1798589785347);
INSERT INTO `job_revisions` VALUES (100039,1,1002,'{\"group\":\"billing\",\"name\":\"blacked-out\",\"description\":\"\",\"owner\":\"\",\"tags\":[],\"enabled\":true,\"schedule\":{\"type\":\"cron\",\"expression\":\"* * * * * ?\",\"zone\":\"Asia/Shanghai\"},\"starts_at\":\"2026-12-30T08:16:36+08:00\",\"ends_at\":\"2026-12-30T08:16:40+08:00\",\"calendar\":{\"name\":\"blackout\",\"days_off\":\"skip\"},\"task\":{\"type\":\"script\",\"language\":\"shell\",\"source\":\"echo \\\"$1\\\"\"},\"params\":\"${belfry.due_at}\",\"routing\":\"round\",\"blocking\":\"serial\",\"misfire\":\"fire_once\",\"retry\":{\"count\":0,\"delay_seconds\":10},\"children\":[],\"alarm\":{\"emails\":[]},\"copy_logs\":\"failed\"}','[]','[]',1798589785368,'token recorder','',1798589785368);
INSERT INTO `job_revisions` VALUES (100040,1,1002,'{\"group\":\"billing\",\"name\":\"cleared-cron\",\"description\":\"\",\"owner\":\"\",\"tags\":[],\"enabled\":true,\"schedule\":{\"type\":\"cron\",\"expression\":\"* * * * * ?\",\"zone\":\"Asia/Shanghai\"},\"starts_at\":\"2026-12-30T08:16:36+08:00\",\"ends_at\":\"2026-12-30T08:16:38+08:00\",\"task\":{\"type\":\"script\",\"language\":\"shell\",\"source\":\"echo \\\"$1\\\"\"},\"params\":\"${belfry.due_at}\",\"routing\":\"round\",\"blocking\":\"serial\",\"misfire\":\"fire_once\",\"retry\":{\"count\":0,\"delay_seconds\":10},\"children\":[],\"alarm\":{\"emails\":[]},\"copy_logs\":\"failed\"}','[]','[]',1798589785386,'token recorder','',1798589785386);
INSERT INTO `job_revisions` VALUES (100041,1,1002,'{\"group\":\"billing\",\"name\":\"cleared-rate\",\"description\":\"\",\"owner\":\"\",\"tags\":[],\"enabled\":true,\"schedule\":{\"type\":\"fixed_rate\",\"seconds\":2},\"starts_at\":\"2026-12-30T00:16:36+00:00\",\"ends_at\":\"2026-12-30T00:16:40+00:00\",\"task\":{\"type\":\"script\",\"language\":\"shell\",\"source\":\"echo \\\"$1\\\"\"},\"params\":\"${belfry.due_at}\",\"routing\":\"round\",\"blocking\":\"serial\",\"misfire\":\"fire_once\",\"retry\":{\"count\":0,\"delay_seconds\":10},\"children\":[],\"alarm\":{\"emails\":[]},\"copy_logs\":\"failed\"}','[]','[]',1798589785405,'token recorder','',1798589785405);
INSERT INTO `job_revisions` VALUES (100042,1,1002,'{\"group\":\"billing\",\"name\":\"missed-skip\",\"description\":\"\",\"owner\":\"\",\"tags\":[],\"enabled\":true,\"schedule\":{\"type\":\"cron\",\"expression\":\"* * * * * ?\",\"zone\":\"Asia/Shanghai\"},\"starts_at\":\"2026-12-30T08:16:50+08:00\",\"ends_at\":\"2026-12-30T08:16:52+08:00\",\"task\":{\"type\":\"script\",\"language\":\"shell\",\"source\":\"echo \\\"$1\\\"\"},\"params\":\"\",\"routing\":\"round\",\"blocking\":\"serial\",\"misfire\":\"skip\",\"retry\":{\"count\":0,\"delay_seconds\":10},\"children\":[],\"alarm\":{\"emails\":[]},\"copy_logs\":\"failed\"}','[]','[]',1798589806416,'token recorder','',1798589806416);
INSERT INTO `job_revisions` VALUES (100043,1,1002,'{\"group\":\"billing\",\"name\":\"missed-fire_once\",\"description\":\"\",\"owner\":\"\",\"tags\":[],\"enabled\":true,\"schedule\":{\"type\":\"cron\",\"expression\":\"* * * * * ?\",\"zone\":\"Asia/Shanghai\"},\"starts_at\":\"2026-12-30T08:16:50+08:00\",\"ends_at\":\"2026-12-30T08:16:52+08:00\",\"task\":{\"type\":\"script\",\"language\":\"shell\",\"source\":\"echo \\\"$1\\\"\"},\"params\":\"\",\"routing\":\"round\",\"blocking\":\"serial\",\"misfire\":\"fire_once\",\"retry\":{\"count\":0,\"delay_seconds\":10},\"children\":[],\"alarm\":{\"emails\":[]},\"copy_logs\":\"failed\"}','[]','[]',1798589806433,'token recorder','',1798589806433);
INSERT INTO `job_revisions` VALUES (100044,1,1002,'{\"group\":\"billing\",\"name\":\"missed-fire_all\",\"description\":\"\",\"owner\":\"\",\"tags\":[],\"enabled\":true,\"schedule\":{\"type\":\"cron\",\"expression\":\"* * * * * ?\",\"zone\":\"Asia/Shanghai\"},\"starts_at\":\"2026-12-30T08:16:50+08:00\",\"ends_at\":\"2026-12-30T08:16:52+08:00\",\"task\":{\"type\":\"script\",\"language\":\"shell\",\"source\":\"echo \\\"$1\\\"\"},\"params\":\"\",\"routing\":\"round\",\"blocking\":\"serial\",\"misfire\":\"fire_all\",\"retry\":{\"count\":0,\"delay_seconds\":10},\"children\":[],\"alarm\":{\"emails\":[]},\"copy_logs\":\"failed\"}','[]','[]',1798589806449,'token recorder','',1798589806449);
INSERT INTO `job_revisions` VALUES (100045,1,1002,'{\"group\":\"billing\",\"name\":\"cleared-backfill\",\"description\":\"\",\"owner\":\"\",\"tags\":[],\"enabled\":true,\"schedule\":{\"type\":\"cron\",\"expression\":\"59 16 14 * * ?\",\"zone\":\"Asia/Shanghai\"},\"task\":{\"type\":\"script\",\"language\":\"shell\",\"source\":\"echo \\\"$1\\\"\"},\"params\":\"${belfry.due_at:%F}\",\"routing\":\"round\",\"blocking\":\"serial\",\"misfire\":\"fire_once\",\"retry\":{\"count\":0,\"delay_seconds\":10},\"children\":[],\"alarm\":{\"emails\":[]},\"copy_logs\":\"failed\"}','[]','[]',1798589819210,'token recorder','',1798589819210);
INSERT INTO `job_revisions` VALUES (100046,1,1002,'{\"group\":\"billing\",\"name\":\"backfill-cancelled\",\"description\":\"\",\"owner\":\"\",\"tags\":[],\"enabled\":true,\"schedule\":{\"type\":\"cron\",\"expression\":\"59 16 14 * * ?\",\"zone\":\"Asia/Shanghai\"},\"task\":{\"type\":\"script\",\"language\":\"shell\",\"source\":\"echo working; while kill -0 $PPID 2>/dev/null; do sleep 0.5; done\"},\"params\":\"\",\"routing\":\"round\",\"blocking\":\"serial\",\"misfire\":\"fire_once\",\"retry\":{\"count\":0,\"delay_seconds\":10},\"children\":[],\"alarm\":{\"emails\":[]},\"copy_logs\":\"failed\"}','[]','[]',1798589819657,'token recorder','',1798589819657);
INSERT INTO `job_revisions` VALUES (100047,1,1002,'{\"group\":\"billing\",\"name\":\"backfill-live\",\"description\":\"\",\"owner\":\"\",\"tags\":[],\"enabled\":true,\"schedule\":{\"type\":\"cron\",\"expression\":\"59 16 14 * * ?\",\"zone\":\"Asia/Shanghai\"},\"task\":{\"type\":\"script\",\"language\":\"shell\",\"source\":\"[ \\\"$1\\\" = 2026-12-26 ] && exit; echo working; while kill -0 $PPID 2>/dev/null; do sleep 0.5; done\"},\"params\":\"${belfry.due_at:%F}\",\"routing\":\"round\",\"blocking\":\"serial\",\"misfire\":\"fire_once\",\"retry\":{\"count\":0,\"delay_seconds\":10},\"children\":[],\"alarm\":{\"emails\":[]},\"copy_logs\":\"failed\"}','[]','[]',1798589820018,'token recorder','',1798589820018);
INSERT INTO `job_revisions` VALUES (100048,1,1002,'{\"group\":\"billing\",\"name\":\"live-child\",\"description\":\"\",\"owner\":\"\",\"tags\":[],\"enabled\":true,\"task\":{\"type\":\"script\",\"language\":\"shell\",\"source\":\"echo \\\"$1\\\"\"},\"params\":\"\",\"routing\":\"round\",\"blocking\":\"serial\",\"misfire\":\"fire_once\",\"retry\":{\"count\":0,\"delay_seconds\":10},\"children\":[],\"alarm\":{\"emails\":[],\"deadline_seconds\":7200},\"copy_logs\":\"failed\"}','[]','[]',1798589820186,'token recorder','',1798589820186);
INSERT INTO `job_revisions` VALUES (100049,1,1002,'{\"group\":\"billing\",\"name\":\"live\",\"description\":\"\",\"owner\":\"\",\"tags\":[],\"enabled\":true,\"schedule\":{\"type\":\"cron\",\"expression\":\"3 17 8 * * ?\",\"zone\":\"Asia/Shanghai\"},\"spread_seconds\":2,\"task\":{\"type\":\"script\",\"language\":\"shell\",\"source\":\"echo working; while kill -0 $PPID 2>/dev/null; do sleep 0.5; done\"},\"params\":\"\",\"routing\":\"first\",\"blocking\":\"serial\",\"misfire\":\"fire_once\",\"retry\":{\"count\":0,\"delay_seconds\":10},\"children\":[\"billing/live-child\"],\"alarm\":{\"emails\":[],\"expected_seconds\":7200},\"copy_logs\":\"failed\"}','[100048]','[]',1798589820213,'token recorder','',1798589820213);
INSERT INTO `job_revisions` VALUES (100050,1,1002,'{\"group\":\"billing\",\"name\":\"live-delay\",\"description\":\"\",\"owner\":\"\",\"tags\":[],\"enabled\":true,\"schedule\":{\"type\":\"fixed_delay\",\"seconds\":1},\"task\":{\"type\":\"script\",\"language\":\"shell\",\"source\":\"echo working; while kill -0 $PPID 2>/dev/null; do sleep 0.5; done\"},\"params\":\"\",\"routing\":\"round\",\"blocking\":\"serial\",\"misfire\":\"fire_once\",\"retry\":{\"count\":0,\"delay_seconds\":10},\"children\":[],\"alarm\":{\"emails\":[]},\"copy_logs\":\"failed\"}','[]','[]',1798589820239,'token recorder','',1798589820239);
INSERT INTO `job_revisions` VALUES (100051,1,1002,'{\"group\":\"billing\",\"name\":\"live-held\",\"description\":\"\",\"owner\":\"\",\"tags\":[],\"enabled\":true,\"task\":{\"type\":\"script\",\"language\":\"shell\",\"source\":\"echo working; while kill -0 $PPID 2>/dev/null; do sleep 0.5; done\"},\"params\":\"\",\"routing\":\"round\",\"blocking\":\"serial\",\"max_concurrent\":1,\"misfire\":\"fire_once\",\"retry\":{\"count\":0,\"delay_seconds\":10},\"children\":[],\"alarm\":{\"emails\":[]},\"copy_logs\":\"failed\"}','[]','[]',1798589820258,'token recorder','',1798589820258);
INSERT INTO `job_revisions` VALUES (100052,1,1002,'{\"group\":\"billing\",\"name\":\"live-retry\",\"description\":\"\",\"owner\":\"\",\"tags\":[],\"enabled\":true,\"task\":{\"type\":\"script\",\"language\":\"shell\",\"source\":\"echo \\\"cannot close $1\\\" >&2; exit 3\"},\"params\":\"\",\"routing\":\"round\",\"blocking\":\"serial\",\"misfire\":\"fire_once\",\"retry\":{\"count\":1,\"delay_seconds\":600},\"children\":[],\"alarm\":{\"emails\":[]},\"copy_logs\":\"failed\"}','[]','[]',1798589820670,'token recorder','',1798589820670);
INSERT INTO `job_revisions` VALUES (100053,1,1002,'{\"group\":\"billing\",\"name\":\"step-child\",\"description\":\"\",\"owner\":\"\",\"tags\":[],\"enabled\":true,\"task\":{\"type\":\"script\",\"language\":\"shell\",\"source\":\"echo \\\"$1\\\"\"},\"params\":\"\",\"routing\":\"round\",\"blocking\":\"serial\",\"misfire\":\"fire_once\",\"retry\":{\"count\":0,\"delay_seconds\":10},\"children\":[],\"alarm\":{\"emails\":[]},\"copy_logs\":\"failed\"}','[]','[]',1798589824306,'token recorder','',1798589824306);
INSERT INTO `job_revisions` VALUES (100054,1,1002,'{\"group\":\"billing\",\"name\":\"step-pending\",\"description\":\"\",\"owner\":\"\",\"tags\":[],\"enabled\":true,\"task\":{\"type\":\"script\",\"language\":\"shell\",\"source\":\"echo \\\"$1\\\"\"},\"params\":\"\",\"routing\":\"round\",\"blocking\":\"serial\",\"misfire\":\"fire_once\",\"retry\":{\"count\":0,\"delay_seconds\":10},\"children\":[\"billing/step-child\"],\"alarm\":{\"emails\":[]},\"copy_logs\":\"failed\"}','[100053]','[]',1798589824356,'token recorder','',1798589824356);
INSERT INTO `job_revisions` VALUES (100055,1,1002,'{\"group\":\"billing\",\"name\":\"signal-pending\",\"description\":\"\",\"owner\":\"\",\"tags\":[],\"enabled\":true,\"task\":{\"type\":\"script\",\"language\":\"shell\",\"source\":\"echo \\\"cannot close $1\\\" >&2; exit 3\"},\"params\":\"\",\"routing\":\"round\",\"blocking\":\"serial\",\"misfire\":\"fire_once\",\"retry\":{\"count\":0,\"delay_seconds\":10},\"children\":[],\"alarm\":{\"emails\":[]},\"copy_logs\":\"failed\"}','[]','[]',1798589824561,'token recorder','',1798589824561);
INSERT INTO `job_revisions` VALUES (100056,1,1002,'{\"group\":\"billing\",\"name\":\"clearing-pending\",\"description\":\"\",\"owner\":\"\",\"tags\":[],\"enabled\":true,\"task\":{\"type\":\"script\",\"language\":\"shell\",\"source\":\"echo \\\"$1\\\"\"},\"params\":\"\",\"routing\":\"round\",\"blocking\":\"serial\",\"misfire\":\"fire_once\",\"retry\":{\"count\":0,\"delay_seconds\":10},\"children\":[],\"alarm\":{\"emails\":[]},\"copy_logs\":\"failed\"}','[]','[]',1798589824750,'token recorder','',1798589824750);
CREATE TABLE `job_tags` (
  `tag_key` varchar(400) NOT NULL,
  `job_id` bigint(20) NOT NULL,
  PRIMARY KEY (`tag_key`,`job_id`),
  KEY `job_tags_by_job` (`job_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO `job_tags` VALUES ('finance',100005);
INSERT INTO `job_tags` VALUES ('月末',100005);
CREATE TABLE `jobs` (
  `id` bigint(20) NOT NULL,
  `group_id` bigint(20) NOT NULL,
  `name` varchar(400) NOT NULL,
  `name_key` varchar(600) DEFAULT NULL,
  `enabled` bigint(20) NOT NULL,
  `owner_key` varchar(600) DEFAULT NULL,
  `task_key` varchar(600) DEFAULT NULL,
  `calendar` varchar(600) DEFAULT NULL,
  `deleted_at` bigint(20) DEFAULT NULL,
  PRIMARY KEY (`id`),
  UNIQUE KEY `group_id` (`group_id`,`name_key`),
  KEY `jobs_deleted` (`deleted_at`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO `jobs` VALUES (1,1,'imported','imported',0,'li','work',NULL,NULL);
INSERT INTO `jobs` VALUES (2,1,'imported-child','imported-child',0,'li','work',NULL,NULL);
INSERT INTO `jobs` VALUES (100003,1004,'copied','copied',0,'','shell',NULL,NULL);
INSERT INTO `jobs` VALUES (100004,1004,'lost','lost',0,'','shell',NULL,NULL);
INSERT INTO `jobs` VALUES (100005,1002,'typed','typed',1,'payments','shell',NULL,NULL);
INSERT INTO `jobs` VALUES (100006,1002,'dated','dated',1,'','shell',NULL,NULL);
INSERT INTO `jobs` VALUES (100007,1002,'retried','retried',1,'','shell',NULL,NULL);
INSERT INTO `jobs` VALUES (100008,1002,'broadcast','broadcast',1,'','shell',NULL,NULL);
INSERT INTO `jobs` VALUES (100009,1002,'timed-out','timed-out',1,'','shell',NULL,NULL);
INSERT INTO `jobs` VALUES (100010,1002,'killed','killed',1,'','shell',NULL,NULL);
INSERT INTO `jobs` VALUES (100011,1003,'refused','refused',1,'','unknown',NULL,NULL);
INSERT INTO `jobs` VALUES (100012,1002,'revised','revised',0,'','shell',NULL,NULL);
INSERT INTO `jobs` VALUES (100013,1002,'deleted',NULL,1,'','shell',NULL,1798589783052);
INSERT INTO `jobs` VALUES (100014,1002,'extract','extract',1,'','shell',NULL,NULL);
INSERT INTO `jobs` VALUES (100015,1002,'sales','sales',1,'','shell',NULL,NULL);
INSERT INTO `jobs` VALUES (100016,1002,'refunds','refunds',1,'','shell',NULL,NULL);
INSERT INTO `jobs` VALUES (100017,1002,'report','report',1,'','shell',NULL,NULL);
INSERT INTO `jobs` VALUES (100018,1002,'cleared-child','cleared-child',1,'','shell',NULL,NULL);
INSERT INTO `jobs` VALUES (100019,1002,'cleared-parent','cleared-parent',1,'','shell',NULL,NULL);
INSERT INTO `jobs` VALUES (100020,1002,'daily','daily',1,'','shell',NULL,NULL);
INSERT INTO `jobs` VALUES (100021,1002,'daily-failing','daily-failing',1,'','shell',NULL,NULL);
INSERT INTO `jobs` VALUES (100022,1002,'rate','rate',1,'','shell',NULL,NULL);
INSERT INTO `jobs` VALUES (100023,1002,'rate-hourly','rate-hourly',1,'','shell',NULL,NULL);
INSERT INTO `jobs` VALUES (100024,1002,'delay','delay',1,'','shell',NULL,NULL);
INSERT INTO `jobs` VALUES (100025,1002,'once','once',1,'','shell',NULL,NULL);
INSERT INTO `jobs` VALUES (100026,1002,'once-later','once-later',1,'','shell',NULL,NULL);
INSERT INTO `jobs` VALUES (100027,1002,'spread-child','spread-child',1,'','shell',NULL,NULL);
INSERT INTO `jobs` VALUES (100028,1002,'spread-daily','spread-daily',1,'','shell',NULL,NULL);
INSERT INTO `jobs` VALUES (100029,1002,'spread-frequent','spread-frequent',1,'','shell',NULL,NULL);
INSERT INTO `jobs` VALUES (100030,1002,'spread-rate','spread-rate',1,'','shell',NULL,NULL);
INSERT INTO `jobs` VALUES (100031,1002,'spread-pending','spread-pending',1,'','shell',NULL,NULL);
INSERT INTO `jobs` VALUES (100032,1002,'spread-twice','spread-twice',1,'','shell',NULL,NULL);
INSERT INTO `jobs` VALUES (100033,1002,'spread-removed','spread-removed',1,'','shell',NULL,NULL);
INSERT INTO `jobs` VALUES (100034,1002,'moved-previous','moved-previous',1,'','shell','around-today',NULL);
INSERT INTO `jobs` VALUES (100035,1002,'moved-next','moved-next',1,'','shell','around-today',NULL);
INSERT INTO `jobs` VALUES (100036,1002,'moved-spread','moved-spread',1,'','shell','around-today',NULL);
INSERT INTO `jobs` VALUES (100037,1002,'moved-pending','moved-pending',1,'','shell','today-off',NULL);
INSERT INTO `jobs` VALUES (100038,1002,'day-off','day-off',1,'','shell','today-off',NULL);
INSERT INTO `jobs` VALUES (100039,1002,'blacked-out','blacked-out',1,'','shell','blackout',NULL);
INSERT INTO `jobs` VALUES (100040,1002,'cleared-cron','cleared-cron',1,'','shell',NULL,NULL);
INSERT INTO `jobs` VALUES (100041,1002,'cleared-rate','cleared-rate',1,'','shell',NULL,NULL);
INSERT INTO `jobs` VALUES (100042,1002,'missed-skip','missed-skip',1,'','shell',NULL,NULL);
INSERT INTO `jobs` VALUES (100043,1002,'missed-fire_once','missed-fire_once',1,'','shell',NULL,NULL);
INSERT INTO `jobs` VALUES (100044,1002,'missed-fire_all','missed-fire_all',1,'','shell',NULL,NULL);
INSERT INTO `jobs` VALUES (100045,1002,'cleared-backfill','cleared-backfill',1,'','shell',NULL,NULL);
INSERT INTO `jobs` VALUES (100046,1002,'backfill-cancelled','backfill-cancelled',1,'','shell',NULL,NULL);
INSERT INTO `jobs` VALUES (100047,1002,'backfill-live','backfill-live',1,'','shell',NULL,NULL);
INSERT INTO `jobs` VALUES (100048,1002,'live-child','live-child',1,'','shell',NULL,NULL);
INSERT INTO `jobs` VALUES (100049,1002,'live','live',1,'','shell',NULL,NULL);
INSERT INTO `jobs` VALUES (100050,1002,'live-delay','live-delay',1,'','shell',NULL,NULL);
INSERT INTO `jobs` VALUES (100051,1002,'live-held','live-held',1,'','shell',NULL,NULL);
INSERT INTO `jobs` VALUES (100052,1002,'live-retry','live-retry',1,'','shell',NULL,NULL);
INSERT INTO `jobs` VALUES (100053,1002,'step-child','step-child',1,'','shell',NULL,NULL);
INSERT INTO `jobs` VALUES (100054,1002,'step-pending','step-pending',1,'','shell',NULL,NULL);
INSERT INTO `jobs` VALUES (100055,1002,'signal-pending','signal-pending',1,'','shell',NULL,NULL);
INSERT INTO `jobs` VALUES (100056,1002,'clearing-pending','clearing-pending',1,'','shell',NULL,NULL);
CREATE TABLE `later_attempts` (
  `id` bigint(20) NOT NULL,
  `run_id` bigint(20) NOT NULL,
  `details` mediumtext NOT NULL,
  PRIMARY KEY (`id`),
  KEY `later_attempts_by_run` (`run_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO `later_attempts` VALUES (100000012,100000011,'{\"number\":2,\"state\":\"succeeded\",\"delivery\":{\"executor\":\"http://127.0.0.1:42373/\",\"sent_at\":1798589779437,\"journal\":\"8b9d779521d294ff2066609aa8c9d041\",\"placement\":{\"passed_over\":[[\"just_failed\",1]]}},\"started_at\":1798589779444,\"finished_at\":1798589779448}');
INSERT INTO `later_attempts` VALUES (100000014,100000013,'{\"number\":1,\"shard\":1,\"state\":\"failed\",\"message\":\"exit code 1\",\"delivery\":{\"executor\":\"http://127.0.0.1:43289/\",\"sent_at\":1798589779599,\"journal\":\"6ce89476cbae8c8c71d647bbb5e16663\",\"placement\":{\"rivals\":1}},\"started_at\":1798589779607,\"finished_at\":1798589779614}');
INSERT INTO `later_attempts` VALUES (100000015,100000013,'{\"number\":2,\"shard\":1,\"state\":\"failed\",\"message\":\"exit code 1\",\"delivery\":{\"executor\":\"http://127.0.0.1:43289/\",\"sent_at\":1798589780714,\"journal\":\"6ce89476cbae8c8c71d647bbb5e16663\",\"placement\":{\"rivals\":1}},\"started_at\":1798589780721,\"finished_at\":1798589780726}');
INSERT INTO `later_attempts` VALUES (100000096,100000095,'{\"number\":2,\"state\":\"waiting\",\"message\":\"attempt 2 of 2 is due at 2026-12-30T00:27:00Z, after: exit code 3: cannot close\",\"pending\":{\"wake_at\":1798590420718}}');
CREATE TABLE `log_copies` (
  `attempt_id` bigint(20) NOT NULL,
  `run_id` bigint(20) NOT NULL,
  `tries` bigint(20) NOT NULL,
  `next_try_at` bigint(20) DEFAULT NULL,
  `next_line` bigint(20) DEFAULT NULL,
  `content` mediumtext DEFAULT NULL,
  PRIMARY KEY (`attempt_id`),
  KEY `log_copies_by_run` (`run_id`),
  KEY `log_copies_due` (`next_try_at`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO `log_copies` VALUES (100000003,100000003,1,NULL,5,'2026-12-30T00:16:15.634Z INFO  belfry: started run 100000003\n2026-12-30T00:16:15.639Z INFO  stdout: belfry-result: code 0\n2026-12-30T00:16:15.641Z INFO  belfry: succeeded after 0.007 s: code 0\n2026-12-30T00:16:15.655Z INFO  belfry: the admin has the result\n');
INSERT INTO `log_copies` VALUES (100000004,100000004,1,NULL,5,'2026-12-30T00:16:15.762Z INFO  belfry: started run 100000004\n2026-12-30T00:16:15.765Z INFO  stdout: belfry-result: code 1\n2026-12-30T00:16:15.766Z ERROR belfry: failed after 0.004 s: exit code 1\n2026-12-30T00:16:15.785Z INFO  belfry: the admin has the result\n');
INSERT INTO `log_copies` VALUES (100000005,100000005,1,NULL,5,'2026-12-30T00:16:15.906Z INFO  belfry: started run 100000005\n2026-12-30T00:16:15.912Z INFO  stdout: working\n2026-12-30T00:16:16.338Z ERROR belfry: interrupted after 0.435 s: the executor stopped unexpectedly while this attempt was running; its processes ran on until the executor restarted and ended them\n2026-12-30T00:16:16.377Z INFO  belfry: the admin has the result\n');
INSERT INTO `log_copies` VALUES (100000009,100000009,1,NULL,5,'2026-12-30T00:16:18.126Z INFO  belfry: started run 100000009\n2026-12-30T00:16:18.131Z WARN  stderr: cannot close day 2026-01-27\n2026-12-30T00:16:18.132Z ERROR belfry: failed after 0.006 s: exit code 3: cannot close day 2026-01-27\n2026-12-30T00:16:18.151Z INFO  belfry: the admin has the result\n');
INSERT INTO `log_copies` VALUES (100000010,100000010,1,NULL,5,'2026-12-30T00:16:18.251Z INFO  belfry: started run 100000010\n2026-12-30T00:16:18.256Z WARN  stderr: cannot close day 2026-12-30\n2026-12-30T00:16:18.257Z ERROR belfry: failed after 0.005 s: exit code 3: cannot close day 2026-12-30\n2026-12-30T00:16:18.272Z INFO  belfry: the admin has the result\n');
INSERT INTO `log_copies` VALUES (100000011,100000011,1,NULL,4,'2026-12-30T00:16:18.393Z INFO  belfry: started run 100000011\n2026-12-30T00:16:18.398Z ERROR belfry: failed after 0.005 s: exit code 1\n2026-12-30T00:16:18.411Z INFO  belfry: the admin has the result\n');
INSERT INTO `log_copies` VALUES (100000013,100000013,1,NULL,4,'2026-12-30T00:16:19.608Z INFO  belfry: started run 100000013, shard 0 of 2\n2026-12-30T00:16:19.616Z INFO  belfry: succeeded after 0.008 s\n2026-12-30T00:16:19.631Z INFO  belfry: the admin has the result\n');
INSERT INTO `log_copies` VALUES (100000014,100000013,1,NULL,4,'2026-12-30T00:16:19.607Z INFO  belfry: started run 100000013, shard 1 of 2\n2026-12-30T00:16:19.614Z ERROR belfry: failed after 0.007 s: exit code 1\n2026-12-30T00:16:19.630Z INFO  belfry: the admin has the result\n');
INSERT INTO `log_copies` VALUES (100000015,100000013,1,NULL,4,'2026-12-30T00:16:20.721Z INFO  belfry: started run 100000013, try 2, shard 1 of 2\n2026-12-30T00:16:20.726Z ERROR belfry: failed after 0.005 s: exit code 1\n2026-12-30T00:16:20.746Z INFO  belfry: the admin has the result\n');
INSERT INTO `log_copies` VALUES (100000016,100000016,1,NULL,7,'2026-12-30T00:16:20.818Z INFO  belfry: started run 100000016\n2026-12-30T00:16:20.822Z INFO  stdout: working\n2026-12-30T00:16:21.819Z WARN  belfry: stopping: it outlasted its timeout of 1 s\n2026-12-30T00:16:21.857Z WARN  belfry: ended by signal: 15 (SIGTERM)\n2026-12-30T00:16:21.857Z ERROR belfry: timed out after 1.039 s: it outlasted its timeout of 1 s\n2026-12-30T00:16:21.899Z INFO  belfry: the admin has the result\n');
INSERT INTO `log_copies` VALUES (100000019,100000019,1,NULL,NULL,NULL);
INSERT INTO `log_copies` VALUES (100000021,100000021,1,NULL,5,'2026-12-30T00:16:22.908Z INFO  belfry: started run 100000021\n2026-12-30T00:16:22.919Z WARN  stderr: cannot close \n2026-12-30T00:16:22.920Z ERROR belfry: failed after 0.012 s: exit code 3: cannot close\n2026-12-30T00:16:22.952Z INFO  belfry: the admin has the result\n');
INSERT INTO `log_copies` VALUES (100000028,100000028,1,NULL,5,'2026-12-30T00:16:23.695Z INFO  belfry: started run 100000028\n2026-12-30T00:16:23.706Z INFO  stdout: belfry-result: code 1\n2026-12-30T00:16:23.710Z ERROR belfry: failed after 0.015 s: exit code 1\n2026-12-30T00:16:23.744Z INFO  belfry: the admin has the result\n');
INSERT INTO `log_copies` VALUES (100000032,100000032,1,NULL,5,'2026-12-30T00:16:23.921Z INFO  belfry: started run 100000032\n2026-12-30T00:16:23.925Z INFO  stdout: belfry-result: code 1\n2026-12-30T00:16:23.926Z ERROR belfry: failed after 0.005 s: exit code 1\n2026-12-30T00:16:23.967Z INFO  belfry: the admin has the result\n');
INSERT INTO `log_copies` VALUES (100000043,100000043,1,NULL,5,'2026-12-30T00:16:36.076Z INFO  belfry: started run 100000043\n2026-12-30T00:16:36.120Z WARN  stderr: cannot close 2026-12-30\n2026-12-30T00:16:36.120Z ERROR belfry: failed after 0.044 s: exit code 3: cannot close 2026-12-30\n2026-12-30T00:16:36.204Z INFO  belfry: the admin has the result\n');
INSERT INTO `log_copies` VALUES (100000095,100000095,1,NULL,5,'2026-12-30T00:17:00.697Z INFO  belfry: started run 100000095\n2026-12-30T00:17:00.701Z WARN  stderr: cannot close \n2026-12-30T00:17:00.701Z ERROR belfry: failed after 0.004 s: exit code 3: cannot close\n2026-12-30T00:17:00.727Z INFO  belfry: the admin has the result\n');
INSERT INTO `log_copies` VALUES (100000101,100000101,1,NULL,5,'2026-12-30T00:17:04.621Z INFO  belfry: started run 100000101\n2026-12-30T00:17:04.635Z WARN  stderr: cannot close \n2026-12-30T00:17:04.637Z ERROR belfry: failed after 0.016 s: exit code 3: cannot close\n2026-12-30T00:17:04.703Z INFO  belfry: the admin has the result\n');
CREATE TABLE `recipients` (
  `channel_id` bigint(20) NOT NULL,
  `address` varchar(254) NOT NULL,
  `not_before` bigint(20) NOT NULL,
  `broken_since` bigint(20) DEFAULT NULL,
  `pace` mediumtext NOT NULL,
  PRIMARY KEY (`channel_id`,`address`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO `recipients` VALUES (0,'a@example.com',1798589858362,1798589778604,'{\"leased_until\":0,\"paused_until\":1798589858362,\"broken_since\":1798589778604,\"problem\":\"no mail server is configured; set BELFRY_SMTP_URL and BELFRY_MAIL_FROM\",\"failures\":4,\"minute_began\":0,\"sent_in_minute\":0}');
INSERT INTO `recipients` VALUES (1,'',1798589879834,NULL,'{\"leased_until\":0,\"paused_until\":1798589879834,\"broken_since\":null,\"problem\":null,\"failures\":0,\"minute_began\":1798589778613,\"sent_in_minute\":10}');
INSERT INTO `recipients` VALUES (2,'',1798589858398,1798589782718,'{\"leased_until\":0,\"paused_until\":1798589858398,\"broken_since\":1798589782718,\"problem\":\"the receiver answered HTTP 500 ({})\",\"failures\":4,\"minute_began\":0,\"sent_in_minute\":0}');
CREATE TABLE `run_totals` (
  `group_id` bigint(20) NOT NULL,
  `hour_start` bigint(20) NOT NULL,
  `stripe` bigint(20) NOT NULL,
  `succeeded` bigint(20) NOT NULL,
  `failed` bigint(20) NOT NULL,
  `timed_out` bigint(20) NOT NULL,
  `killed` bigint(20) NOT NULL,
  `lost` bigint(20) NOT NULL,
  `skipped` bigint(20) NOT NULL,
  `late_runs` bigint(20) NOT NULL,
  `late_logs` bigint(20) NOT NULL,
  `late_worst` bigint(20) NOT NULL,
  PRIMARY KEY (`group_id`,`hour_start`,`stripe`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO `run_totals` VALUES (0,1798372800000,-1,5,1,0,0,0,0,0,0,0);
INSERT INTO `run_totals` VALUES (0,1798588800000,128,48,11,1,1,1,7,29,57021425,13);
INSERT INTO `run_totals` VALUES (0,1798588800000,159,16,1,0,1,0,2,4,35413951,8295);
INSERT INTO `run_totals` VALUES (1002,1798588800000,128,47,9,1,1,0,7,29,57021425,13);
INSERT INTO `run_totals` VALUES (1002,1798588800000,159,16,1,0,1,0,2,4,35413951,8295);
INSERT INTO `run_totals` VALUES (1003,1798588800000,128,0,1,0,0,0,0,0,0,0);
INSERT INTO `run_totals` VALUES (1004,1798588800000,128,1,1,0,0,1,0,0,0,0);
CREATE TABLE `runs` (
  `id` bigint(20) NOT NULL,
  `job_id` bigint(20) NOT NULL,
  `group_id` bigint(20) NOT NULL,
  `revision` bigint(20) NOT NULL,
  `cause` varchar(16) NOT NULL,
  `due_at` bigint(20) NOT NULL,
  `scheduled_job_id` bigint(20) DEFAULT NULL,
  `created_at` bigint(20) NOT NULL,
  `root_id` bigint(20) NOT NULL,
  `previous_id` bigint(20) DEFAULT NULL,
  `state` varchar(16) NOT NULL,
  `reason` mediumtext DEFAULT NULL,
  `wake_at` bigint(20) DEFAULT NULL,
  `finished_at` bigint(20) DEFAULT NULL,
  `details` mediumtext NOT NULL,
  PRIMARY KEY (`id`),
  UNIQUE KEY `due_at` (`due_at`,`scheduled_job_id`),
  KEY `runs_live` (`wake_at`,`job_id`),
  KEY `runs_by_group` (`group_id`,`id`),
  KEY `runs_by_cause` (`cause`,`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO `runs` VALUES (1,1,1,1,'schedule',1798503374000,NULL,1798503374000,1,NULL,'succeeded',NULL,NULL,1798503374000,'{\"run\":{\"is_imported\":true},\"attempt\":{\"number\":1,\"state\":\"succeeded\",\"finished_at\":1798503374000}}');
INSERT INTO `runs` VALUES (2,2,1,1,'schedule',1798503374000,NULL,1798503374000,2,NULL,'failed','out of stock',NULL,1798503374000,'{\"run\":{\"is_imported\":true},\"attempt\":{\"number\":1,\"state\":\"failed\",\"message\":\"out of stock\",\"finished_at\":1798503374000}}');
INSERT INTO `runs` VALUES (100000003,100003,1004,1,'api',1798589775624,NULL,1798589775624,100000003,NULL,'succeeded',NULL,NULL,1798589775641,'{\"run\":{\"started_by\":\"token recorder\",\"params\":\"0\"},\"attempt\":{\"number\":1,\"state\":\"succeeded\",\"message\":\"code 0\",\"delivery\":{\"executor\":\"http://127.0.0.1:35785/\",\"sent_at\":1798589775624,\"journal\":\"f8e2d9a77f702f04f8068e7a08cc5738\"},\"started_at\":1798589775634,\"finished_at\":1798589775641}}');
INSERT INTO `runs` VALUES (100000004,100003,1004,1,'api',1798589775754,NULL,1798589775754,100000004,100000003,'failed','exit code 1',NULL,1798589775766,'{\"run\":{\"started_by\":\"token recorder\",\"params\":\"1\"},\"attempt\":{\"number\":1,\"state\":\"failed\",\"message\":\"exit code 1\",\"delivery\":{\"executor\":\"http://127.0.0.1:35785/\",\"sent_at\":1798589775754,\"journal\":\"f8e2d9a77f702f04f8068e7a08cc5738\"},\"started_at\":1798589775762,\"finished_at\":1798589775766}}');
INSERT INTO `runs` VALUES (100000005,100004,1004,1,'api',1798589775891,NULL,1798589775891,100000005,NULL,'lost','the executor stopped unexpectedly while this attempt was running; its processes ran on until the executor restarted and ended them',NULL,1798589776338,'{\"run\":{\"started_by\":\"token recorder\"},\"attempt\":{\"number\":1,\"state\":\"lost\",\"message\":\"the executor stopped unexpectedly while this attempt was running; its processes ran on until the executor restarted and ended them\",\"delivery\":{\"executor\":\"http://127.0.0.1:35785/\",\"sent_at\":1798589775891,\"journal\":\"f8e2d9a77f702f04f8068e7a08cc5738\"},\"started_at\":1798589775903,\"finished_at\":1798589776338,\"lost_at\":1798589776354}}');
INSERT INTO `runs` VALUES (100000006,100005,1002,1,'api',1798589777822,NULL,1798589777822,100000006,NULL,'succeeded',NULL,NULL,1798589777839,'{\"run\":{\"started_by\":\"token recorder\",\"params\":\"it\'s \\\\ \\\"typed\\\" 🔔\"},\"attempt\":{\"number\":1,\"state\":\"succeeded\",\"delivery\":{\"executor\":\"http://127.0.0.1:42373/\",\"sent_at\":1798589777822,\"journal\":\"8b9d779521d294ff2066609aa8c9d041\",\"placement\":{\"rivals\":1}},\"started_at\":1798589777833,\"finished_at\":1798589777839}}');
INSERT INTO `runs` VALUES (100000007,100005,1002,1,'api',1798589777951,NULL,1798589777951,100000007,100000006,'succeeded',NULL,NULL,1798589777968,'{\"run\":{\"started_by\":\"token recorder\",\"params\":\"typed 2026-12-30\"},\"attempt\":{\"number\":1,\"state\":\"succeeded\",\"delivery\":{\"executor\":\"http://127.0.0.1:43289/\",\"sent_at\":1798589777951,\"journal\":\"6ce89476cbae8c8c71d647bbb5e16663\",\"placement\":{\"rivals\":1}},\"started_at\":1798589777962,\"finished_at\":1798589777968}}');
INSERT INTO `runs` VALUES (100000008,100005,1002,1,'api',1798589778078,NULL,1798589778078,100000008,100000007,'succeeded',NULL,NULL,1798589778095,'{\"run\":{\"started_by\":\"token recorder\",\"params\":\"typed 2026-12-30\"},\"attempt\":{\"number\":1,\"state\":\"succeeded\",\"delivery\":{\"executor\":\"http://127.0.0.1:42373/\",\"sent_at\":1798589778078,\"journal\":\"8b9d779521d294ff2066609aa8c9d041\",\"placement\":{\"rivals\":1}},\"started_at\":1798589778087,\"finished_at\":1798589778095}}');
INSERT INTO `runs` VALUES (100000009,100006,1002,1,'api',1798589778119,NULL,1798589778119,100000009,NULL,'failed','exit code 3: cannot close day 2026-01-27',NULL,1798589778132,'{\"run\":{\"started_by\":\"token recorder\",\"params\":\"day 2026-01-27\"},\"attempt\":{\"number\":1,\"state\":\"failed\",\"message\":\"exit code 3: cannot close day 2026-01-27\",\"delivery\":{\"executor\":\"http://127.0.0.1:43289/\",\"sent_at\":1798589778119,\"journal\":\"6ce89476cbae8c8c71d647bbb5e16663\",\"placement\":{\"rivals\":1}},\"started_at\":1798589778126,\"finished_at\":1798589778132}}');
INSERT INTO `runs` VALUES (100000010,100006,1002,1,'api',1798589778242,NULL,1798589778242,100000010,100000009,'failed','exit code 3: cannot close day 2026-12-30',NULL,1798589778256,'{\"run\":{\"started_by\":\"token recorder\",\"params\":\"day 2026-12-30\"},\"attempt\":{\"number\":1,\"state\":\"failed\",\"message\":\"exit code 3: cannot close day 2026-12-30\",\"delivery\":{\"executor\":\"http://127.0.0.1:42373/\",\"sent_at\":1798589778242,\"journal\":\"8b9d779521d294ff2066609aa8c9d041\",\"placement\":{\"rivals\":1}},\"started_at\":1798589778251,\"finished_at\":1798589778256}}');
INSERT INTO `runs` VALUES (100000011,100007,1002,1,'api',1798589778380,NULL,1798589778380,100000011,NULL,'succeeded',NULL,NULL,1798589779448,'{\"run\":{\"started_by\":\"token recorder\"},\"attempt\":{\"number\":1,\"state\":\"failed\",\"message\":\"exit code 1\",\"delivery\":{\"executor\":\"http://127.0.0.1:43289/\",\"sent_at\":1798589778380,\"journal\":\"6ce89476cbae8c8c71d647bbb5e16663\",\"placement\":{\"rivals\":1}},\"started_at\":1798589778393,\"finished_at\":1798589778398},\"more\":true}');
INSERT INTO `runs` VALUES (100000013,100008,1002,1,'api',1798589779599,NULL,1798589779599,100000013,NULL,'failed','1 of 2 shards did not succeed; shard 1: exit code 1',NULL,1798589780726,'{\"run\":{\"started_by\":\"token recorder\",\"shards\":2},\"attempt\":{\"number\":1,\"state\":\"succeeded\",\"delivery\":{\"executor\":\"http://127.0.0.1:42373/\",\"sent_at\":1798589779599,\"journal\":\"8b9d779521d294ff2066609aa8c9d041\",\"placement\":{\"rivals\":1}},\"started_at\":1798589779608,\"finished_at\":1798589779616},\"more\":true}');
INSERT INTO `runs` VALUES (100000016,100009,1002,1,'api',1798589780811,NULL,1798589780811,100000016,NULL,'timed_out','it outlasted its timeout of 1 s',NULL,1798589781857,'{\"run\":{\"started_by\":\"token recorder\"},\"attempt\":{\"number\":1,\"state\":\"timed_out\",\"message\":\"it outlasted its timeout of 1 s\",\"delivery\":{\"executor\":\"http://127.0.0.1:43289/\",\"sent_at\":1798589780811,\"journal\":\"6ce89476cbae8c8c71d647bbb5e16663\",\"placement\":{\"rivals\":1}},\"started_at\":1798589780818,\"finished_at\":1798589781857}}');
INSERT INTO `runs` VALUES (100000017,100010,1002,1,'api',1798589782006,NULL,1798589782006,100000017,NULL,'killed','killed by token recorder',NULL,1798589782443,'{\"run\":{\"started_by\":\"token recorder\",\"kill\":\"killed by token recorder\"},\"attempt\":{\"number\":1,\"state\":\"killed\",\"message\":\"killed by token recorder\",\"delivery\":{\"executor\":\"http://127.0.0.1:42373/\",\"sent_at\":1798589782006,\"journal\":\"8b9d779521d294ff2066609aa8c9d041\",\"placement\":{\"rivals\":1}},\"started_at\":1798589782017,\"finished_at\":1798589782443,\"stop\":{\"reason\":\"killed by token recorder\",\"delivered\":true}}}');
INSERT INTO `runs` VALUES (100000018,100010,1002,1,'api',1798589782345,NULL,1798589782345,100000018,100000017,'skipped','discarded by http://127.0.0.1:42373/: an earlier run of the job was still running or queued on this executor, and the job discards later ones',NULL,1798589782356,'{\"run\":{\"started_by\":\"token recorder\"},\"attempt\":{\"number\":1,\"state\":\"skipped\",\"message\":\"discarded by http://127.0.0.1:42373/: an earlier run of the job was still running or queued on this executor, and the job discards later ones\",\"delivery\":{\"executor\":\"http://127.0.0.1:42373/\",\"sent_at\":1798589782345,\"journal\":\"8b9d779521d294ff2066609aa8c9d041\",\"placement\":{\"rivals\":1}},\"finished_at\":1798589782356}}');
INSERT INTO `runs` VALUES (100000019,100011,1003,1,'api',1798589782394,NULL,1798589782394,100000019,NULL,'failed','http://127.0.0.1:41271/ refused it: this executor has no handler named \"unknown\"; it has none',NULL,1798589782420,'{\"run\":{\"started_by\":\"token recorder\"},\"attempt\":{\"number\":1,\"state\":\"failed\",\"message\":\"http://127.0.0.1:41271/ refused it: this executor has no handler named \\\"unknown\\\"; it has none\",\"delivery\":{\"executor\":\"http://127.0.0.1:41271/\",\"sent_at\":1798589782394,\"journal\":\"18c32f00d30ed8e2962ee79a9de7bcb7\",\"token_number\":1,\"placement\":{\"passed_over\":[[\"resting\",1]]}},\"finished_at\":1798589782420,\"refused\":true}}');
INSERT INTO `runs` VALUES (100000020,100012,1002,1,'api',1798589782560,NULL,1798589782560,100000020,NULL,'succeeded',NULL,NULL,1798589782594,'{\"run\":{\"started_by\":\"token recorder\"},\"attempt\":{\"number\":1,\"state\":\"succeeded\",\"delivery\":{\"executor\":\"http://127.0.0.1:43289/\",\"sent_at\":1798589782560,\"journal\":\"6ce89476cbae8c8c71d647bbb5e16663\",\"placement\":{\"rivals\":1}},\"started_at\":1798589782585,\"finished_at\":1798589782594}}');
INSERT INTO `runs` VALUES (100000021,100013,1002,1,'api',1798589782896,NULL,1798589782896,100000021,NULL,'failed','exit code 3: cannot close',NULL,1798589782920,'{\"run\":{\"started_by\":\"token recorder\"},\"attempt\":{\"number\":1,\"state\":\"failed\",\"message\":\"exit code 3: cannot close\",\"delivery\":{\"executor\":\"http://127.0.0.1:42373/\",\"sent_at\":1798589782896,\"journal\":\"8b9d779521d294ff2066609aa8c9d041\",\"placement\":{\"rivals\":1}},\"started_at\":1798589782908,\"finished_at\":1798589782920}}');
INSERT INTO `runs` VALUES (100000022,100014,1002,1,'api',1798589783266,NULL,1798589783266,100000022,NULL,'succeeded',NULL,NULL,1798589783295,'{\"run\":{\"started_by\":\"token recorder\"},\"attempt\":{\"number\":1,\"state\":\"succeeded\",\"delivery\":{\"executor\":\"http://127.0.0.1:43289/\",\"sent_at\":1798589783266,\"journal\":\"6ce89476cbae8c8c71d647bbb5e16663\",\"placement\":{\"rivals\":1}},\"started_at\":1798589783285,\"finished_at\":1798589783295}}');
INSERT INTO `runs` VALUES (100000023,100015,1002,1,'parent',1798589783266,NULL,1798589783335,100000022,NULL,'succeeded',NULL,NULL,1798589783356,'{\"run\":{\"parent_id\":100000022},\"attempt\":{\"number\":1,\"state\":\"succeeded\",\"message\":\"code 0\",\"delivery\":{\"executor\":\"http://127.0.0.1:42373/\",\"sent_at\":1798589783335,\"journal\":\"8b9d779521d294ff2066609aa8c9d041\",\"placement\":{\"rivals\":1}},\"started_at\":1798589783346,\"finished_at\":1798589783356}}');
INSERT INTO `runs` VALUES (100000024,100016,1002,1,'parent',1798589783266,NULL,1798589783335,100000022,NULL,'succeeded',NULL,NULL,1798589783358,'{\"run\":{\"parent_id\":100000022},\"attempt\":{\"number\":1,\"state\":\"succeeded\",\"message\":\"code 0\",\"delivery\":{\"executor\":\"http://127.0.0.1:43289/\",\"sent_at\":1798589783335,\"journal\":\"6ce89476cbae8c8c71d647bbb5e16663\",\"placement\":{\"rivals\":1}},\"started_at\":1798589783348,\"finished_at\":1798589783358}}');
INSERT INTO `runs` VALUES (100000025,100017,1002,1,'parent',1798589783266,NULL,1798589783421,100000022,NULL,'succeeded',NULL,NULL,1798589783443,'{\"run\":{\"parent_id\":100000024,\"params\":\"{\\\"billing/refunds\\\":\\\"code 0\\\",\\\"billing/sales\\\":\\\"code 0\\\"}\"},\"attempt\":{\"number\":1,\"state\":\"succeeded\",\"delivery\":{\"executor\":\"http://127.0.0.1:42373/\",\"sent_at\":1798589783421,\"journal\":\"8b9d779521d294ff2066609aa8c9d041\",\"placement\":{\"rivals\":1}},\"started_at\":1798589783438,\"finished_at\":1798589783443}}');
INSERT INTO `runs` VALUES (100000026,100014,1002,1,'api',1798589783596,NULL,1798589783596,100000026,100000022,'succeeded',NULL,NULL,1798589783618,'{\"run\":{\"started_by\":\"token recorder\"},\"attempt\":{\"number\":1,\"state\":\"succeeded\",\"delivery\":{\"executor\":\"http://127.0.0.1:42373/\",\"sent_at\":1798589783596,\"journal\":\"8b9d779521d294ff2066609aa8c9d041\",\"placement\":{\"rivals\":1}},\"started_at\":1798589783611,\"finished_at\":1798589783618}}');
INSERT INTO `runs` VALUES (100000027,100015,1002,1,'parent',1798589783596,NULL,1798589783665,100000026,100000023,'succeeded',NULL,NULL,1798589783696,'{\"run\":{\"parent_id\":100000026},\"attempt\":{\"number\":1,\"state\":\"succeeded\",\"message\":\"code 0\",\"delivery\":{\"executor\":\"http://127.0.0.1:43289/\",\"sent_at\":1798589783665,\"journal\":\"6ce89476cbae8c8c71d647bbb5e16663\",\"placement\":{\"rivals\":1}},\"started_at\":1798589783688,\"finished_at\":1798589783696}}');
INSERT INTO `runs` VALUES (100000028,100016,1002,2,'parent',1798589783596,NULL,1798589783665,100000026,100000024,'failed','exit code 1',NULL,1798589783710,'{\"run\":{\"parent_id\":100000026},\"attempt\":{\"number\":1,\"state\":\"failed\",\"message\":\"exit code 1\",\"delivery\":{\"executor\":\"http://127.0.0.1:42373/\",\"sent_at\":1798589783665,\"journal\":\"8b9d779521d294ff2066609aa8c9d041\",\"placement\":{\"rivals\":1}},\"started_at\":1798589783695,\"finished_at\":1798589783710}}');
INSERT INTO `runs` VALUES (100000029,100017,1002,1,'parent',1798589783596,NULL,1798589783761,100000026,100000025,'skipped','its parent billing/refunds failed (run 100000028)',NULL,1798589783761,'{\"run\":{\"parent_id\":100000028}}');
INSERT INTO `runs` VALUES (100000030,100014,1002,1,'api',1798589783884,NULL,1798589783884,100000030,100000026,'succeeded',NULL,NULL,1798589783896,'{\"run\":{\"started_by\":\"token recorder\"},\"attempt\":{\"number\":1,\"state\":\"succeeded\",\"delivery\":{\"executor\":\"http://127.0.0.1:43289/\",\"sent_at\":1798589783884,\"journal\":\"6ce89476cbae8c8c71d647bbb5e16663\",\"placement\":{\"rivals\":1}},\"started_at\":1798589783891,\"finished_at\":1798589783896}}');
INSERT INTO `runs` VALUES (100000031,100015,1002,1,'parent',1798589783884,NULL,1798589783911,100000030,100000027,'succeeded',NULL,NULL,1798589783926,'{\"run\":{\"parent_id\":100000030},\"attempt\":{\"number\":1,\"state\":\"succeeded\",\"message\":\"code 0\",\"delivery\":{\"executor\":\"http://127.0.0.1:42373/\",\"sent_at\":1798589783911,\"journal\":\"8b9d779521d294ff2066609aa8c9d041\",\"placement\":{\"rivals\":1}},\"started_at\":1798589783922,\"finished_at\":1798589783926}}');
INSERT INTO `runs` VALUES (100000032,100016,1002,2,'parent',1798589783884,NULL,1798589783911,100000030,100000028,'failed','exit code 1',NULL,1798589783926,'{\"run\":{\"parent_id\":100000030},\"attempt\":{\"number\":1,\"state\":\"failed\",\"message\":\"exit code 1\",\"delivery\":{\"executor\":\"http://127.0.0.1:43289/\",\"sent_at\":1798589783911,\"journal\":\"6ce89476cbae8c8c71d647bbb5e16663\",\"placement\":{\"rivals\":1}},\"started_at\":1798589783921,\"finished_at\":1798589783926}}');
INSERT INTO `runs` VALUES (100000033,100017,1002,1,'parent',1798589783884,NULL,1798589783974,100000030,100000029,'skipped','its parent billing/refunds failed (run 100000032)',NULL,1798589783974,'{\"run\":{\"parent_id\":100000032}}');
INSERT INTO `runs` VALUES (100000034,100016,1002,3,'resume',1798589783884,NULL,1798589784076,100000030,100000032,'succeeded',NULL,NULL,1798589784102,'{\"run\":{\"parent_id\":100000030,\"started_by\":\"token recorder\"},\"attempt\":{\"number\":1,\"state\":\"succeeded\",\"message\":\"code 0\",\"delivery\":{\"executor\":\"http://127.0.0.1:42373/\",\"sent_at\":1798589784076,\"journal\":\"8b9d779521d294ff2066609aa8c9d041\",\"placement\":{\"rivals\":1}},\"started_at\":1798589784091,\"finished_at\":1798589784102}}');
INSERT INTO `runs` VALUES (100000035,100017,1002,1,'parent',1798589783884,NULL,1798589784146,100000030,100000033,'succeeded',NULL,NULL,1798589784173,'{\"run\":{\"parent_id\":100000034,\"params\":\"{\\\"billing/refunds\\\":\\\"code 0\\\",\\\"billing/sales\\\":\\\"code 0\\\"}\"},\"attempt\":{\"number\":1,\"state\":\"succeeded\",\"delivery\":{\"executor\":\"http://127.0.0.1:43289/\",\"sent_at\":1798589784146,\"journal\":\"6ce89476cbae8c8c71d647bbb5e16663\",\"placement\":{\"rivals\":1}},\"started_at\":1798589784164,\"finished_at\":1798589784173}}');
INSERT INTO `runs` VALUES (100000036,100015,1002,1,'api',1798589784236,NULL,1798589784236,100000036,100000031,'succeeded',NULL,NULL,1798589784265,'{\"run\":{\"started_by\":\"token recorder\"},\"attempt\":{\"number\":1,\"state\":\"succeeded\",\"message\":\"code 0\",\"delivery\":{\"executor\":\"http://127.0.0.1:43289/\",\"sent_at\":1798589784236,\"journal\":\"6ce89476cbae8c8c71d647bbb5e16663\",\"placement\":{\"rivals\":1}},\"started_at\":1798589784253,\"finished_at\":1798589784265}}');
INSERT INTO `runs` VALUES (100000037,100017,1002,1,'parent',1798589784236,NULL,1798589784280,100000036,100000035,'skipped','it also waits for billing/refunds, which is not in this flow',NULL,1798589784280,'{\"run\":{\"parent_id\":100000036}}');
INSERT INTO `runs` VALUES (100000040,100019,1002,1,'api',1798589784544,NULL,1798589784544,100000040,NULL,'succeeded',NULL,NULL,1798589784561,'{\"run\":{\"started_by\":\"token recorder\"},\"attempt\":{\"number\":1,\"state\":\"succeeded\",\"delivery\":{\"executor\":\"http://127.0.0.1:43289/\",\"sent_at\":1798589784544,\"journal\":\"6ce89476cbae8c8c71d647bbb5e16663\",\"placement\":{\"rivals\":1}},\"started_at\":1798589784554,\"finished_at\":1798589784561}}');
INSERT INTO `runs` VALUES (100000042,100020,1002,1,'schedule',1798589796000,100020,1798589796006,100000042,NULL,'succeeded',NULL,NULL,1798589796117,'{\"run\":{\"params\":\"2026-12-30T08:16:36+08:00\"},\"attempt\":{\"number\":1,\"state\":\"succeeded\",\"delivery\":{\"executor\":\"http://127.0.0.1:43289/\",\"sent_at\":1798589796006,\"journal\":\"6ce89476cbae8c8c71d647bbb5e16663\",\"placement\":{\"rivals\":1}},\"started_at\":1798589796080,\"finished_at\":1798589796117}}');
INSERT INTO `runs` VALUES (100000043,100021,1002,1,'schedule',1798589796000,100021,1798589796006,100000043,NULL,'failed','exit code 3: cannot close 2026-12-30',NULL,1798589796120,'{\"run\":{\"params\":\"2026-12-30\"},\"attempt\":{\"number\":1,\"state\":\"failed\",\"message\":\"exit code 3: cannot close 2026-12-30\",\"delivery\":{\"executor\":\"http://127.0.0.1:42373/\",\"sent_at\":1798589796006,\"journal\":\"8b9d779521d294ff2066609aa8c9d041\",\"placement\":{\"rivals\":1}},\"started_at\":1798589796076,\"finished_at\":1798589796120}}');
INSERT INTO `runs` VALUES (100000044,100022,1002,1,'schedule',1798589796000,100022,1798589796006,100000044,NULL,'succeeded',NULL,NULL,1798589796118,'{\"run\":{\"params\":\"2026-12-30T00:16:36+00:00\"},\"attempt\":{\"number\":1,\"state\":\"succeeded\",\"delivery\":{\"executor\":\"http://127.0.0.1:43289/\",\"sent_at\":1798589796006,\"journal\":\"6ce89476cbae8c8c71d647bbb5e16663\",\"placement\":{\"rivals\":1}},\"started_at\":1798589796079,\"finished_at\":1798589796118}}');
INSERT INTO `runs` VALUES (100000045,100023,1002,1,'schedule',1798589796000,100023,1798589796006,100000045,NULL,'succeeded',NULL,NULL,1798589796119,'{\"run\":{\"params\":\"2026-12-30T00:16:36+00:00\"},\"attempt\":{\"number\":1,\"state\":\"succeeded\",\"delivery\":{\"executor\":\"http://127.0.0.1:42373/\",\"sent_at\":1798589796006,\"journal\":\"8b9d779521d294ff2066609aa8c9d041\",\"placement\":{\"rivals\":1}},\"started_at\":1798589796076,\"finished_at\":1798589796119}}');
INSERT INTO `runs` VALUES (100000046,100024,1002,1,'schedule',1798589796000,100024,1798589796006,100000046,NULL,'succeeded',NULL,NULL,1798589796101,'{\"run\":{\"params\":\"2026-12-30T00:16:36+00:00\"},\"attempt\":{\"number\":1,\"state\":\"succeeded\",\"delivery\":{\"executor\":\"http://127.0.0.1:43289/\",\"sent_at\":1798589796006,\"journal\":\"6ce89476cbae8c8c71d647bbb5e16663\",\"placement\":{\"rivals\":1}},\"started_at\":1798589796079,\"finished_at\":1798589796101}}');
INSERT INTO `runs` VALUES (100000047,100025,1002,1,'schedule',1798589796000,100025,1798589796006,100000047,NULL,'succeeded',NULL,NULL,1798589796100,'{\"run\":{\"params\":\"2026-12-30T00:16:36+00:00\"},\"attempt\":{\"number\":1,\"state\":\"succeeded\",\"delivery\":{\"executor\":\"http://127.0.0.1:42373/\",\"sent_at\":1798589796006,\"journal\":\"8b9d779521d294ff2066609aa8c9d041\",\"placement\":{\"rivals\":1}},\"started_at\":1798589796076,\"finished_at\":1798589796100}}');
INSERT INTO `runs` VALUES (100000048,100032,1002,1,'schedule',1798589796000,100032,1798589796006,100000048,NULL,'succeeded',NULL,NULL,1798589796118,'{\"run\":{\"params\":\"2026-12-30T08:16:36+08:00\"},\"attempt\":{\"number\":1,\"state\":\"succeeded\",\"delivery\":{\"executor\":\"http://127.0.0.1:43289/\",\"sent_at\":1798589796006,\"journal\":\"6ce89476cbae8c8c71d647bbb5e16663\",\"placement\":{\"rivals\":1}},\"started_at\":1798589796079,\"finished_at\":1798589796118}}');
INSERT INTO `runs` VALUES (100000049,100034,1002,1,'schedule',1798589796000,100034,1798589796006,100000049,NULL,'succeeded',NULL,NULL,1798589796118,'{\"run\":{\"params\":\"2026-12-30T08:16:36+08:00\"},\"attempt\":{\"number\":1,\"state\":\"succeeded\",\"delivery\":{\"executor\":\"http://127.0.0.1:43289/\",\"sent_at\":1798589796006,\"journal\":\"6ce89476cbae8c8c71d647bbb5e16663\",\"placement\":{\"rivals\":1}},\"started_at\":1798589796080,\"finished_at\":1798589796118}}');
INSERT INTO `runs` VALUES (100000050,100035,1002,1,'schedule',1798589796000,100035,1798589796006,100000050,NULL,'succeeded',NULL,NULL,1798589796100,'{\"run\":{\"params\":\"2026-12-30T08:16:36+08:00\"},\"attempt\":{\"number\":1,\"state\":\"succeeded\",\"delivery\":{\"executor\":\"http://127.0.0.1:42373/\",\"sent_at\":1798589796006,\"journal\":\"8b9d779521d294ff2066609aa8c9d041\",\"placement\":{\"rivals\":1}},\"started_at\":1798589796076,\"finished_at\":1798589796100}}');
INSERT INTO `runs` VALUES (100000051,100037,1002,1,'calendar',1798589796000,100037,1798589796006,100000051,NULL,'skipped','2026-12-30T08:16:36+08:00 is on a day off in calendar today-off (a holiday), and moved to 2026-12-31',NULL,1798589796006,'{\"run\":{\"missed\":{\"count\":1,\"last_due_at\":1798589796000},\"closure\":\"day_off\"}}');
INSERT INTO `runs` VALUES (100000052,100038,1002,1,'calendar',1798589796000,100038,1798589796006,100000052,NULL,'skipped','5 due times from 2026-12-30T08:16:36+08:00 to 2026-12-30T08:16:40+08:00 are on days off in calendar today-off (a holiday)',NULL,1798589796006,'{\"run\":{\"missed\":{\"count\":5,\"last_due_at\":1798589800000},\"closure\":\"day_off\"}}');
INSERT INTO `runs` VALUES (100000053,100039,1002,1,'calendar',1798589796000,100039,1798589796006,100000053,NULL,'skipped','5 due times from 2026-12-30T08:16:36+08:00 to 2026-12-30T08:16:40+08:00 are in a blackout of calendar blackout (Migration)',NULL,1798589796006,'{\"run\":{\"missed\":{\"count\":5,\"last_due_at\":1798589800000},\"closure\":\"blackout\"}}');
INSERT INTO `runs` VALUES (100000057,100022,1002,1,'schedule',1798589798000,100022,1798589798006,100000057,100000044,'succeeded',NULL,NULL,1798589798098,'{\"run\":{\"params\":\"2026-12-30T00:16:38+00:00\"},\"attempt\":{\"number\":1,\"state\":\"succeeded\",\"delivery\":{\"executor\":\"http://127.0.0.1:42373/\",\"sent_at\":1798589798006,\"journal\":\"8b9d779521d294ff2066609aa8c9d041\",\"placement\":{\"rivals\":1}},\"started_at\":1798589798065,\"finished_at\":1798589798098}}');
INSERT INTO `runs` VALUES (100000058,100028,1002,1,'schedule',1798589798000,100028,1798589798006,100000058,NULL,'succeeded',NULL,NULL,1798589798100,'{\"run\":{\"params\":\"2026-12-30T08:16:36+08:00\",\"spread\":2000},\"attempt\":{\"number\":1,\"state\":\"succeeded\",\"delivery\":{\"executor\":\"http://127.0.0.1:43289/\",\"sent_at\":1798589798006,\"journal\":\"6ce89476cbae8c8c71d647bbb5e16663\",\"placement\":{\"rivals\":1}},\"started_at\":1798589798066,\"finished_at\":1798589798100}}');
INSERT INTO `runs` VALUES (100000059,100030,1002,1,'schedule',1798589798000,100030,1798589798006,100000059,NULL,'succeeded',NULL,NULL,1798589798101,'{\"run\":{\"params\":\"2026-12-30T00:16:36+00:00\",\"spread\":2000},\"attempt\":{\"number\":1,\"state\":\"succeeded\",\"delivery\":{\"executor\":\"http://127.0.0.1:43289/\",\"sent_at\":1798589798006,\"journal\":\"6ce89476cbae8c8c71d647bbb5e16663\",\"placement\":{\"rivals\":1}},\"started_at\":1798589798065,\"finished_at\":1798589798101}}');
INSERT INTO `runs` VALUES (100000060,100040,1002,1,'schedule',1798589798000,100040,1798589798006,100000060,NULL,'succeeded',NULL,NULL,1798589798082,'{\"run\":{\"params\":\"2026-12-30T08:16:38+08:00\"},\"attempt\":{\"number\":1,\"state\":\"succeeded\",\"delivery\":{\"executor\":\"http://127.0.0.1:43289/\",\"sent_at\":1798589798006,\"journal\":\"6ce89476cbae8c8c71d647bbb5e16663\",\"placement\":{\"rivals\":1}},\"started_at\":1798589798066,\"finished_at\":1798589798082}}');
INSERT INTO `runs` VALUES (100000062,100027,1002,1,'parent',1798589798000,NULL,1798589798162,100000058,NULL,'succeeded',NULL,NULL,1798589798179,'{\"run\":{\"parent_id\":100000058,\"params\":\"2026-12-30T08:16:36+08:00\",\"spread\":2000},\"attempt\":{\"number\":1,\"state\":\"succeeded\",\"delivery\":{\"executor\":\"http://127.0.0.1:42373/\",\"sent_at\":1798589798162,\"journal\":\"8b9d779521d294ff2066609aa8c9d041\",\"placement\":{\"rivals\":1}},\"started_at\":1798589798173,\"finished_at\":1798589798179}}');
INSERT INTO `runs` VALUES (100000063,100024,1002,1,'schedule',1798589799000,100024,1798589799004,100000063,100000046,'succeeded',NULL,NULL,1798589799027,'{\"run\":{\"params\":\"2026-12-30T00:16:39+00:00\"},\"attempt\":{\"number\":1,\"state\":\"succeeded\",\"delivery\":{\"executor\":\"http://127.0.0.1:42373/\",\"sent_at\":1798589799004,\"journal\":\"8b9d779521d294ff2066609aa8c9d041\",\"placement\":{\"rivals\":1}},\"started_at\":1798589799019,\"finished_at\":1798589799027}}');
INSERT INTO `runs` VALUES (100000064,100036,1002,1,'schedule',1798589799000,100036,1798589799004,100000064,NULL,'succeeded',NULL,NULL,1798589799027,'{\"run\":{\"params\":\"2026-12-30T08:16:36+08:00\",\"spread\":3000},\"attempt\":{\"number\":1,\"state\":\"succeeded\",\"delivery\":{\"executor\":\"http://127.0.0.1:43289/\",\"sent_at\":1798589799004,\"journal\":\"6ce89476cbae8c8c71d647bbb5e16663\",\"placement\":{\"rivals\":1}},\"started_at\":1798589799018,\"finished_at\":1798589799027}}');
INSERT INTO `runs` VALUES (100000065,100022,1002,1,'schedule',1798589800000,100022,1798589800013,100000065,100000057,'succeeded',NULL,NULL,1798589800136,'{\"run\":{\"params\":\"2026-12-30T00:16:40+00:00\"},\"attempt\":{\"number\":1,\"state\":\"succeeded\",\"delivery\":{\"executor\":\"http://127.0.0.1:43289/\",\"sent_at\":1798589800013,\"journal\":\"6ce89476cbae8c8c71d647bbb5e16663\",\"placement\":{\"rivals\":1}},\"started_at\":1798589800113,\"finished_at\":1798589800136}}');
INSERT INTO `runs` VALUES (100000066,100029,1002,1,'schedule',1798589800000,100029,1798589800013,100000066,NULL,'succeeded',NULL,NULL,1798589800129,'{\"run\":{\"params\":\"2026-12-30T08:16:36+08:00\",\"spread\":4000},\"attempt\":{\"number\":1,\"state\":\"succeeded\",\"delivery\":{\"executor\":\"http://127.0.0.1:42373/\",\"sent_at\":1798589800013,\"journal\":\"8b9d779521d294ff2066609aa8c9d041\",\"placement\":{\"rivals\":1}},\"started_at\":1798589800105,\"finished_at\":1798589800129}}');
INSERT INTO `runs` VALUES (100000067,100030,1002,1,'schedule',1798589800000,100030,1798589800013,100000067,100000059,'succeeded',NULL,NULL,1798589800144,'{\"run\":{\"params\":\"2026-12-30T00:16:38+00:00\",\"spread\":2000},\"attempt\":{\"number\":1,\"state\":\"succeeded\",\"delivery\":{\"executor\":\"http://127.0.0.1:42373/\",\"sent_at\":1798589800013,\"journal\":\"8b9d779521d294ff2066609aa8c9d041\",\"placement\":{\"rivals\":1}},\"started_at\":1798589800112,\"finished_at\":1798589800144}}');
INSERT INTO `runs` VALUES (100000068,100041,1002,1,'schedule',1798589800000,100041,1798589800013,100000068,NULL,'succeeded',NULL,NULL,1798589800128,'{\"run\":{\"params\":\"2026-12-30T00:16:40+00:00\"},\"attempt\":{\"number\":1,\"state\":\"succeeded\",\"delivery\":{\"executor\":\"http://127.0.0.1:42373/\",\"sent_at\":1798589800013,\"journal\":\"8b9d779521d294ff2066609aa8c9d041\",\"placement\":{\"rivals\":1}},\"started_at\":1798589800105,\"finished_at\":1798589800128}}');
INSERT INTO `runs` VALUES (100000069,100024,1002,1,'schedule',1798589802000,100024,1798589802004,100000069,100000063,'succeeded',NULL,NULL,1798589802244,'{\"run\":{\"params\":\"2026-12-30T00:16:42+00:00\"},\"attempt\":{\"number\":1,\"state\":\"succeeded\",\"delivery\":{\"executor\":\"http://127.0.0.1:43289/\",\"sent_at\":1798589802004,\"journal\":\"6ce89476cbae8c8c71d647bbb5e16663\",\"placement\":{\"rivals\":1}},\"started_at\":1798589802224,\"finished_at\":1798589802244}}');
INSERT INTO `runs` VALUES (100000070,100029,1002,1,'schedule',1798589802000,100029,1798589802004,100000070,100000066,'succeeded',NULL,NULL,1798589802235,'{\"run\":{\"params\":\"2026-12-30T08:16:38+08:00\",\"spread\":4000},\"attempt\":{\"number\":1,\"state\":\"succeeded\",\"delivery\":{\"executor\":\"http://127.0.0.1:43289/\",\"sent_at\":1798589802004,\"journal\":\"6ce89476cbae8c8c71d647bbb5e16663\",\"placement\":{\"rivals\":1}},\"started_at\":1798589802219,\"finished_at\":1798589802235}}');
INSERT INTO `runs` VALUES (100000071,100030,1002,1,'schedule',1798589802000,100030,1798589802004,100000071,100000067,'succeeded',NULL,NULL,1798589802234,'{\"run\":{\"params\":\"2026-12-30T00:16:40+00:00\",\"spread\":2000},\"attempt\":{\"number\":1,\"state\":\"succeeded\",\"delivery\":{\"executor\":\"http://127.0.0.1:43289/\",\"sent_at\":1798589802004,\"journal\":\"6ce89476cbae8c8c71d647bbb5e16663\",\"placement\":{\"rivals\":1}},\"started_at\":1798589802222,\"finished_at\":1798589802234}}');
INSERT INTO `runs` VALUES (100000072,100029,1002,1,'schedule',1798589804000,100029,1798589804006,100000072,100000070,'succeeded',NULL,NULL,1798589804042,'{\"run\":{\"params\":\"2026-12-30T08:16:40+08:00\",\"spread\":4000},\"attempt\":{\"number\":1,\"state\":\"succeeded\",\"delivery\":{\"executor\":\"http://127.0.0.1:42373/\",\"sent_at\":1798589804006,\"journal\":\"8b9d779521d294ff2066609aa8c9d041\",\"placement\":{\"rivals\":1}},\"started_at\":1798589804036,\"finished_at\":1798589804042}}');
INSERT INTO `runs` VALUES (100000073,100029,1002,1,'schedule',1798589806000,100029,1798589806003,100000073,100000072,'succeeded',NULL,NULL,1798589806018,'{\"run\":{\"params\":\"2026-12-30T08:16:42+08:00\",\"spread\":4000},\"attempt\":{\"number\":1,\"state\":\"succeeded\",\"delivery\":{\"executor\":\"http://127.0.0.1:43289/\",\"sent_at\":1798589806003,\"journal\":\"6ce89476cbae8c8c71d647bbb5e16663\",\"placement\":{\"rivals\":1}},\"started_at\":1798589806014,\"finished_at\":1798589806018}}');
INSERT INTO `runs` VALUES (100000074,100032,1002,2,'schedule',1798589806000,100032,1798589806003,100000074,100000048,'succeeded',NULL,NULL,1798589806021,'{\"run\":{\"params\":\"2026-12-30T08:16:36+08:00\",\"spread\":10000},\"attempt\":{\"number\":1,\"state\":\"succeeded\",\"delivery\":{\"executor\":\"http://127.0.0.1:42373/\",\"sent_at\":1798589806003,\"journal\":\"8b9d779521d294ff2066609aa8c9d041\",\"placement\":{\"rivals\":1}},\"started_at\":1798589806014,\"finished_at\":1798589806021}}');
INSERT INTO `runs` VALUES (100000075,100042,1002,1,'misfire',1798589810000,100042,1798589818295,100000075,NULL,'skipped','3 due times from 2026-12-30T00:16:50Z to 2026-12-30T00:16:52Z were missed while no admin could fire the job; the misfire policy is skip',NULL,1798589818295,'{\"run\":{\"missed\":{\"count\":3,\"last_due_at\":1798589812000}}}');
INSERT INTO `runs` VALUES (100000076,100043,1002,1,'misfire',1798589810000,100043,1798589818295,100000076,NULL,'skipped','2 due times from 2026-12-30T00:16:50Z to 2026-12-30T00:16:51Z were missed while no admin could fire the job; fire_once runs only the latest',NULL,1798589818295,'{\"run\":{\"missed\":{\"count\":2,\"last_due_at\":1798589811000}}}');
INSERT INTO `runs` VALUES (100000077,100043,1002,1,'misfire',1798589812000,100043,1798589818295,100000077,100000076,'succeeded',NULL,NULL,1798589818494,'{\"attempt\":{\"number\":1,\"state\":\"succeeded\",\"delivery\":{\"executor\":\"http://127.0.0.1:42373/\",\"sent_at\":1798589818295,\"journal\":\"8b9d779521d294ff2066609aa8c9d041\",\"placement\":{\"rivals\":1}},\"started_at\":1798589818466,\"finished_at\":1798589818494}}');
INSERT INTO `runs` VALUES (100000078,100044,1002,1,'misfire',1798589810000,100044,1798589818295,100000078,NULL,'succeeded',NULL,NULL,1798589818485,'{\"attempt\":{\"number\":1,\"state\":\"succeeded\",\"delivery\":{\"executor\":\"http://127.0.0.1:43289/\",\"sent_at\":1798589818295,\"journal\":\"6ce89476cbae8c8c71d647bbb5e16663\",\"placement\":{\"rivals\":1}},\"started_at\":1798589818470,\"finished_at\":1798589818485}}');
INSERT INTO `runs` VALUES (100000079,100044,1002,1,'misfire',1798589811000,100044,1798589818295,100000079,100000078,'succeeded',NULL,NULL,1798589818484,'{\"attempt\":{\"number\":1,\"state\":\"succeeded\",\"delivery\":{\"executor\":\"http://127.0.0.1:42373/\",\"sent_at\":1798589818295,\"journal\":\"8b9d779521d294ff2066609aa8c9d041\",\"placement\":{\"rivals\":1}},\"started_at\":1798589818464,\"finished_at\":1798589818484}}');
INSERT INTO `runs` VALUES (100000080,100044,1002,1,'misfire',1798589812000,100044,1798589818295,100000080,100000079,'succeeded',NULL,NULL,1798589818501,'{\"attempt\":{\"number\":1,\"state\":\"succeeded\",\"delivery\":{\"executor\":\"http://127.0.0.1:43289/\",\"sent_at\":1798589818295,\"journal\":\"6ce89476cbae8c8c71d647bbb5e16663\",\"placement\":{\"rivals\":1}},\"started_at\":1798589818490,\"finished_at\":1798589818501}}');
INSERT INTO `runs` VALUES (100000081,100028,1002,1,'backfill',1798244198000,NULL,1798589818706,100000081,100000058,'succeeded',NULL,NULL,1798589818733,'{\"run\":{\"started_by\":\"token recorder\",\"params\":\"2026-12-26T08:16:36+08:00\",\"backfill_id\":1,\"spread\":2000},\"attempt\":{\"number\":1,\"state\":\"succeeded\",\"delivery\":{\"executor\":\"http://127.0.0.1:42373/\",\"sent_at\":1798589818706,\"journal\":\"8b9d779521d294ff2066609aa8c9d041\",\"placement\":{\"rivals\":1}},\"started_at\":1798589818720,\"finished_at\":1798589818733}}');
INSERT INTO `runs` VALUES (100000082,100027,1002,1,'parent',1798244198000,NULL,1798589818781,100000081,100000062,'succeeded',NULL,NULL,1798589818805,'{\"run\":{\"parent_id\":100000081,\"params\":\"2026-12-26T08:16:36+08:00\",\"spread\":2000},\"attempt\":{\"number\":1,\"state\":\"succeeded\",\"delivery\":{\"executor\":\"http://127.0.0.1:43289/\",\"sent_at\":1798589818781,\"journal\":\"6ce89476cbae8c8c71d647bbb5e16663\",\"placement\":{\"rivals\":1}},\"started_at\":1798589818798,\"finished_at\":1798589818805}}');
INSERT INTO `runs` VALUES (100000083,100028,1002,1,'backfill',1798330598000,NULL,1798589818856,100000083,100000081,'succeeded',NULL,NULL,1798589818888,'{\"run\":{\"started_by\":\"token recorder\",\"params\":\"2026-12-27T08:16:36+08:00\",\"backfill_id\":1,\"spread\":2000},\"attempt\":{\"number\":1,\"state\":\"succeeded\",\"delivery\":{\"executor\":\"http://127.0.0.1:43289/\",\"sent_at\":1798589818856,\"journal\":\"6ce89476cbae8c8c71d647bbb5e16663\",\"placement\":{\"rivals\":1}},\"started_at\":1798589818881,\"finished_at\":1798589818888}}');
INSERT INTO `runs` VALUES (100000084,100027,1002,1,'parent',1798330598000,NULL,1798589818925,100000083,100000082,'succeeded',NULL,NULL,1798589818945,'{\"run\":{\"parent_id\":100000083,\"params\":\"2026-12-27T08:16:36+08:00\",\"spread\":2000},\"attempt\":{\"number\":1,\"state\":\"succeeded\",\"delivery\":{\"executor\":\"http://127.0.0.1:42373/\",\"sent_at\":1798589818925,\"journal\":\"8b9d779521d294ff2066609aa8c9d041\",\"placement\":{\"rivals\":1}},\"started_at\":1798589818941,\"finished_at\":1798589818945}}');
INSERT INTO `runs` VALUES (100000085,100028,1002,1,'backfill',1798416998000,NULL,1798589818991,100000085,100000083,'succeeded',NULL,NULL,1798589819006,'{\"run\":{\"started_by\":\"token recorder\",\"params\":\"2026-12-28T08:16:36+08:00\",\"backfill_id\":1,\"spread\":2000},\"attempt\":{\"number\":1,\"state\":\"succeeded\",\"delivery\":{\"executor\":\"http://127.0.0.1:42373/\",\"sent_at\":1798589818991,\"journal\":\"8b9d779521d294ff2066609aa8c9d041\",\"placement\":{\"rivals\":1}},\"started_at\":1798589819000,\"finished_at\":1798589819006}}');
INSERT INTO `runs` VALUES (100000086,100027,1002,1,'parent',1798416998000,NULL,1798589819032,100000085,100000084,'succeeded',NULL,NULL,1798589819047,'{\"run\":{\"parent_id\":100000085,\"params\":\"2026-12-28T08:16:36+08:00\",\"spread\":2000},\"attempt\":{\"number\":1,\"state\":\"succeeded\",\"delivery\":{\"executor\":\"http://127.0.0.1:43289/\",\"sent_at\":1798589819032,\"journal\":\"6ce89476cbae8c8c71d647bbb5e16663\",\"placement\":{\"rivals\":1}},\"started_at\":1798589819042,\"finished_at\":1798589819047}}');
INSERT INTO `runs` VALUES (100000090,100046,1002,1,'backfill',1798265819000,NULL,1798589819709,100000090,NULL,'killed','killed by token recorder, with all the job\'s runs',NULL,1798589819927,'{\"run\":{\"started_by\":\"token recorder\",\"backfill_id\":3,\"kill\":\"killed by token recorder, with all the job\'s runs\"},\"attempt\":{\"number\":1,\"state\":\"killed\",\"message\":\"killed by token recorder, with all the job\'s runs\",\"delivery\":{\"executor\":\"http://127.0.0.1:43289/\",\"sent_at\":1798589819709,\"journal\":\"6ce89476cbae8c8c71d647bbb5e16663\",\"placement\":{\"rivals\":1}},\"started_at\":1798589819724,\"finished_at\":1798589819927,\"stop\":{\"reason\":\"killed by token recorder, with all the job\'s runs\",\"delivered\":true}}}');
INSERT INTO `runs` VALUES (100000091,100047,1002,1,'backfill',1798265819000,NULL,1798589820074,100000091,NULL,'succeeded',NULL,NULL,1798589820092,'{\"run\":{\"started_by\":\"token recorder\",\"params\":\"2026-12-26\",\"backfill_id\":4},\"attempt\":{\"number\":1,\"state\":\"succeeded\",\"delivery\":{\"executor\":\"http://127.0.0.1:42373/\",\"sent_at\":1798589820074,\"journal\":\"8b9d779521d294ff2066609aa8c9d041\",\"placement\":{\"rivals\":1}},\"started_at\":1798589820087,\"finished_at\":1798589820092}}');
INSERT INTO `runs` VALUES (100000092,100047,1002,1,'backfill',1798352219000,NULL,1798589820117,100000092,100000091,'running',NULL,1798589835195,NULL,'{\"run\":{\"started_by\":\"token recorder\",\"params\":\"2026-12-27\",\"backfill_id\":4},\"attempt\":{\"number\":1,\"state\":\"running\",\"delivery\":{\"executor\":\"http://127.0.0.1:43289/\",\"sent_at\":1798589820117,\"journal\":\"6ce89476cbae8c8c71d647bbb5e16663\",\"placement\":{\"rivals\":1}},\"started_at\":1798589820136,\"pending\":{\"wake_at\":1798589835195,\"probed_at\":1798589830195}}}');
INSERT INTO `runs` VALUES (100000093,100051,1002,1,'api',1798589820277,NULL,1798589820277,100000093,NULL,'running',NULL,1798589835341,NULL,'{\"run\":{\"started_by\":\"token recorder\"},\"attempt\":{\"number\":1,\"state\":\"running\",\"delivery\":{\"executor\":\"http://127.0.0.1:42373/\",\"sent_at\":1798589820277,\"journal\":\"8b9d779521d294ff2066609aa8c9d041\",\"placement\":{\"rivals\":1}},\"started_at\":1798589820293,\"pending\":{\"wake_at\":1798589835341,\"probed_at\":1798589830341}}}');
INSERT INTO `runs` VALUES (100000094,100051,1002,1,'api',1798589820628,NULL,1798589820628,100000094,100000093,'waiting','waiting for a slot: the job\'s max_concurrent is 1',1798589865628,NULL,'{\"run\":{\"started_by\":\"token recorder\"},\"attempt\":{\"number\":1,\"state\":\"waiting\",\"message\":\"waiting for a slot: the job\'s max_concurrent is 1\",\"pending\":{\"wake_at\":1798589865628,\"gated\":true}}}');
INSERT INTO `runs` VALUES (100000095,100052,1002,1,'api',1798589820687,NULL,1798589820687,100000095,NULL,'waiting','attempt 2 of 2 is due at 2026-12-30T00:27:00Z, after: exit code 3: cannot close',1798590420718,NULL,'{\"run\":{\"started_by\":\"token recorder\"},\"attempt\":{\"number\":1,\"state\":\"failed\",\"message\":\"exit code 3: cannot close\",\"delivery\":{\"executor\":\"http://127.0.0.1:43289/\",\"sent_at\":1798589820687,\"journal\":\"6ce89476cbae8c8c71d647bbb5e16663\",\"placement\":{\"rivals\":1}},\"started_at\":1798589820697,\"finished_at\":1798589820701},\"more\":true}');
INSERT INTO `runs` VALUES (100000097,100050,1002,1,'schedule',1798589821000,100050,1798589821009,100000097,NULL,'running',NULL,1798589836074,NULL,'{\"attempt\":{\"number\":1,\"state\":\"running\",\"delivery\":{\"executor\":\"http://127.0.0.1:43289/\",\"sent_at\":1798589821009,\"journal\":\"6ce89476cbae8c8c71d647bbb5e16663\",\"placement\":{\"rivals\":1}},\"started_at\":1798589821027,\"pending\":{\"wake_at\":1798589836074,\"probed_at\":1798589831074}}}');
INSERT INTO `runs` VALUES (100000098,100049,1002,1,'schedule',1798589824000,100049,1798589824007,100000098,NULL,'running',NULL,1798589839065,NULL,'{\"run\":{\"spread\":1000},\"attempt\":{\"number\":1,\"state\":\"running\",\"delivery\":{\"executor\":\"http://127.0.0.1:42373/\",\"sent_at\":1798589824007,\"journal\":\"8b9d779521d294ff2066609aa8c9d041\",\"placement\":{\"rivals\":1}},\"started_at\":1798589824025,\"pending\":{\"wake_at\":1798589839065,\"probed_at\":1798589834065}}}');
INSERT INTO `runs` VALUES (100000099,100049,1002,1,'api',1798589824079,NULL,1798589824079,100000099,100000098,'queued',NULL,1798589839139,NULL,'{\"run\":{\"started_by\":\"token recorder\"},\"attempt\":{\"number\":1,\"state\":\"queued\",\"delivery\":{\"executor\":\"http://127.0.0.1:42373/\",\"sent_at\":1798589824079,\"journal\":\"8b9d779521d294ff2066609aa8c9d041\",\"placement\":{\"rivals\":1}},\"pending\":{\"wake_at\":1798589839139,\"probed_at\":1798589834139}}}');
INSERT INTO `runs` VALUES (100000100,100054,1002,1,'api',1798589824399,NULL,1798589824399,100000100,NULL,'succeeded',NULL,NULL,1798589824432,'{\"run\":{\"started_by\":\"token recorder\"},\"attempt\":{\"number\":1,\"state\":\"succeeded\",\"delivery\":{\"executor\":\"http://127.0.0.1:43289/\",\"sent_at\":1798589824399,\"journal\":\"6ce89476cbae8c8c71d647bbb5e16663\",\"placement\":{\"rivals\":1}},\"started_at\":1798589824419,\"finished_at\":1798589824432}}');
INSERT INTO `runs` VALUES (100000101,100055,1002,1,'api',1798589824596,NULL,1798589824596,100000101,NULL,'failed','exit code 3: cannot close',NULL,1798589824637,'{\"run\":{\"started_by\":\"token recorder\"},\"attempt\":{\"number\":1,\"state\":\"failed\",\"message\":\"exit code 3: cannot close\",\"delivery\":{\"executor\":\"http://127.0.0.1:42373/\",\"sent_at\":1798589824596,\"journal\":\"8b9d779521d294ff2066609aa8c9d041\",\"placement\":{\"rivals\":1}},\"started_at\":1798589824621,\"finished_at\":1798589824637}}');
INSERT INTO `runs` VALUES (100000102,100056,1002,1,'api',1798589824774,NULL,1798589824774,100000102,NULL,'succeeded',NULL,NULL,1798589824800,'{\"run\":{\"started_by\":\"token recorder\"},\"attempt\":{\"number\":1,\"state\":\"succeeded\",\"delivery\":{\"executor\":\"http://127.0.0.1:43289/\",\"sent_at\":1798589824774,\"journal\":\"6ce89476cbae8c8c71d647bbb5e16663\",\"placement\":{\"rivals\":1}},\"started_at\":1798589824787,\"finished_at\":1798589824800}}');
CREATE TABLE `sessions` (
  `secret_hash` varchar(64) NOT NULL,
  `user_id` bigint(20) NOT NULL,
  `expires_at` bigint(20) NOT NULL,
  PRIMARY KEY (`secret_hash`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO `sessions` VALUES ('69009701df1b0bd40cafdf823ee45cb2b1a27cec45ce44b0830d8fe7749585f8',1,1799194574893);
CREATE TABLE `trigger_keys` (
  `job_id` bigint(20) NOT NULL,
  `key_hash` varchar(64) NOT NULL,
  `request_hash` varchar(64) NOT NULL,
  `run_id` bigint(20) NOT NULL,
  `created_at` bigint(20) NOT NULL,
  PRIMARY KEY (`job_id`,`key_hash`),
  KEY `trigger_keys_by_age` (`created_at`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO `trigger_keys` VALUES (100005,'de5f2cbf4c10a0d146f2a671aac363e8','fc3ae8d1fb38bb57f5c6a176a095c848',100000006,1798589777822);
CREATE TABLE `unsuccessful_runs` (
  `run_id` bigint(20) NOT NULL,
  `job_id` bigint(20) NOT NULL,
  `group_id` bigint(20) NOT NULL,
  `state` varchar(16) NOT NULL,
  `failed_at` bigint(20) DEFAULT NULL,
  `fingerprint` bigint(20) DEFAULT NULL,
  PRIMARY KEY (`run_id`),
  KEY `unsuccessful_runs_by_job` (`job_id`,`state`,`run_id`),
  KEY `unsuccessful_runs_by_state` (`state`,`run_id`),
  KEY `unsuccessful_runs_by_group` (`group_id`,`state`,`run_id`),
  KEY `failures_by_time` (`failed_at`,`job_id`,`fingerprint`),
  KEY `failures_by_group` (`group_id`,`failed_at`,`job_id`,`fingerprint`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO `unsuccessful_runs` VALUES (2,2,1,'failed',1798503374000,21958407923221166);
INSERT INTO `unsuccessful_runs` VALUES (100000004,100003,1004,'failed',1798589775766,66348863321771779);
INSERT INTO `unsuccessful_runs` VALUES (100000005,100004,1004,'lost',1798589776338,52611613048787341);
INSERT INTO `unsuccessful_runs` VALUES (100000009,100006,1002,'failed',1798589778132,3855585515088803);
INSERT INTO `unsuccessful_runs` VALUES (100000010,100006,1002,'failed',1798589778256,3855585515088803);
INSERT INTO `unsuccessful_runs` VALUES (100000013,100008,1002,'failed',1798589780726,64673042382492111);
INSERT INTO `unsuccessful_runs` VALUES (100000016,100009,1002,'timed_out',1798589781857,62813835115910172);
INSERT INTO `unsuccessful_runs` VALUES (100000017,100010,1002,'killed',NULL,NULL);
INSERT INTO `unsuccessful_runs` VALUES (100000018,100010,1002,'skipped',NULL,NULL);
INSERT INTO `unsuccessful_runs` VALUES (100000019,100011,1003,'failed',1798589782420,50825283471281111);
INSERT INTO `unsuccessful_runs` VALUES (100000021,100013,1002,'failed',1798589782920,21632079193458332);
INSERT INTO `unsuccessful_runs` VALUES (100000028,100016,1002,'failed',1798589783710,66348863321771779);
INSERT INTO `unsuccessful_runs` VALUES (100000029,100017,1002,'skipped',NULL,NULL);
INSERT INTO `unsuccessful_runs` VALUES (100000032,100016,1002,'failed',1798589783926,66348863321771779);
INSERT INTO `unsuccessful_runs` VALUES (100000033,100017,1002,'skipped',NULL,NULL);
INSERT INTO `unsuccessful_runs` VALUES (100000037,100017,1002,'skipped',NULL,NULL);
INSERT INTO `unsuccessful_runs` VALUES (100000043,100021,1002,'failed',1798589796120,40357404309429122);
INSERT INTO `unsuccessful_runs` VALUES (100000051,100037,1002,'skipped',NULL,NULL);
INSERT INTO `unsuccessful_runs` VALUES (100000052,100038,1002,'skipped',NULL,NULL);
INSERT INTO `unsuccessful_runs` VALUES (100000053,100039,1002,'skipped',NULL,NULL);
INSERT INTO `unsuccessful_runs` VALUES (100000075,100042,1002,'skipped',NULL,NULL);
INSERT INTO `unsuccessful_runs` VALUES (100000076,100043,1002,'skipped',NULL,NULL);
INSERT INTO `unsuccessful_runs` VALUES (100000090,100046,1002,'killed',NULL,NULL);
INSERT INTO `unsuccessful_runs` VALUES (100000101,100055,1002,'failed',1798589824637,21632079193458332);
CREATE TABLE `users` (
  `id` bigint(20) NOT NULL,
  `name` varchar(400) NOT NULL,
  `name_key` varchar(400) NOT NULL,
  `password_hash` varchar(255) NOT NULL,
  `rights` mediumtext NOT NULL,
  `signed_in_at` bigint(20) DEFAULT NULL,
  PRIMARY KEY (`id`),
  UNIQUE KEY `name_key` (`name_key`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO `users` VALUES (1,'admin','admin','$argon2id$v=19$m=19456,t=2,p=1$B0KbA+8RcZpPIzbkTyDk6w$s++Qf01Z9nYNAVIpVdBNqK5/nhsl1INU2fU8gxtgBkg','{\"administrator\":true,\"grants\":[]}',1798589774893);
INSERT INTO `users` VALUES (2,'li','li','sha256:$argon2id$v=19$m=19456,t=2,p=1$DhAlh4+nqDMn56zDUg2aFg$C6RLhurZ2EY2sdRA7dd0Aw6XcqDtVb50IRFi8C2/p4s','{\"administrator\":false,\"grants\":[{\"group_id\":1,\"role\":\"editor\",\"scripts\":true}]}',NULL);
INSERT INTO `users` VALUES (3,'Bo','bo','$argon2id$v=19$m=19456,t=2,p=1$xWPEHG6Irb7McpQA+6nCkQ$XRqbq8Km5ptRwPypeJTccrPAK7LQngqqA92KoeDiksY','{\"administrator\":false,\"grants\":[{\"group_id\":1002,\"role\":\"editor\",\"scripts\":true}]}',NULL);
