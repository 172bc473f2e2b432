test_programs += ['render/document']
