"""What word lists and rule files share: from bytes to text, trees and rows."""
