-- Never advanced. The admin that is claiming due jobs holds its lock.
INSERT INTO counters (name, value) VALUES ('claim_turn', 0);
