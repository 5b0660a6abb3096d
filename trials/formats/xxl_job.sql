-- A small XXL-JOB 3.2, with the columns that Belfry reads.
DROP TABLE IF EXISTS xxl_job_group, xxl_job_info, xxl_job_logglue, xxl_job_log,
    xxl_job_log_report, xxl_job_user;
CREATE TABLE xxl_job_group (
    id INT PRIMARY KEY, app_name VARCHAR(64), title VARCHAR(64), address_type TINYINT DEFAULT 0,
    address_list TEXT
) CHARSET utf8mb4;
CREATE TABLE xxl_job_info (
    id INT PRIMARY KEY, job_group INT DEFAULT 1, job_desc VARCHAR(255),
    add_time DATETIME DEFAULT '2026-01-01 08:00:00', update_time DATETIME, author VARCHAR(64),
    alarm_email VARCHAR(255), schedule_type VARCHAR(50), schedule_conf VARCHAR(128),
    misfire_strategy VARCHAR(50) DEFAULT 'DO_NOTHING',
    executor_route_strategy VARCHAR(50) DEFAULT 'FIRST', executor_handler VARCHAR(255) DEFAULT 'work',
    executor_param TEXT, executor_block_strategy VARCHAR(50), executor_timeout INT DEFAULT 0,
    executor_fail_retry_count INT DEFAULT 0, glue_type VARCHAR(50) DEFAULT 'BEAN',
    glue_source MEDIUMTEXT, glue_updatetime DATETIME, child_jobid VARCHAR(255),
    trigger_status TINYINT DEFAULT 0, trigger_last_time BIGINT DEFAULT 0,
    trigger_next_time BIGINT DEFAULT 0
) CHARSET utf8mb4;
CREATE TABLE xxl_job_logglue (
    id INT PRIMARY KEY, job_id INT, glue_type VARCHAR(50), glue_source MEDIUMTEXT,
    glue_remark VARCHAR(128), add_time DATETIME
) CHARSET utf8mb4;
CREATE TABLE xxl_job_log (
    id BIGINT PRIMARY KEY, job_id INT, executor_address VARCHAR(255), executor_param TEXT,
    trigger_time DATETIME, trigger_code INT DEFAULT 200, trigger_msg TEXT, handle_time DATETIME,
    handle_code INT, handle_msg TEXT
) CHARSET utf8mb4;
CREATE TABLE xxl_job_log_report (trigger_day DATETIME, suc_count INT, fail_count INT);
CREATE TABLE xxl_job_user (
    id INT PRIMARY KEY, username VARCHAR(50), password VARCHAR(100), role TINYINT DEFAULT 0,
    permission VARCHAR(255), token VARCHAR(100)
) CHARSET utf8mb4;

INSERT INTO xxl_job_group (id, app_name, title) VALUES (1, 'shop', '商店');
INSERT INTO xxl_job_info (id, job_desc, author, schedule_type, schedule_conf, child_jobid, trigger_status)
VALUES (1, 'imported', 'li', 'CRON', '0 0 2 * * ?', '2', 1), (2, 'imported-child', 'li', 'NONE', '', '', 0);
SET @then = UTC_TIMESTAMP() - INTERVAL 1 DAY;
INSERT INTO xxl_job_log (id, job_id, trigger_time, handle_time, handle_code, handle_msg)
VALUES (1, 1, @then, @then, 200, ''), (2, 2, @then, @then, 500, 'out of stock');
INSERT INTO xxl_job_log_report VALUES (UTC_DATE() - INTERVAL 3 DAY, 5, 1);
INSERT INTO xxl_job_user (id, username, password, permission)
VALUES (1, 'li', SHA2('password-of-li', 256), '1');
